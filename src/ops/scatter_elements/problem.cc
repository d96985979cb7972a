#include "ops/scatter_elements/problem.h"

#include <cstring>

#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {

void RefuseFirstBadIndex(const TensorView& indices, int64_t axis, int64_t length) {
  for (int64_t i = 0; i < indices.elements; ++i) {
    if (length == 0) Refuse({indices.DescribeIndexAt(i), " is outside axis ", axis, ", which is empty"});
    if (indices.IndexAt(i) < -length || indices.IndexAt(i) >= length) {
      Refuse({indices.DescribeIndexAt(i), " is outside [", -length, ", ", length - 1, "], the range of axis ", axis});
    }
  }
  Refuse({"indices changed during the call"});
}

Problem::Problem(const Call& call, int64_t scatter_axis, Reduction scatter_reduction)
    : data(call.input(0)),
      indices(call.input(1)),
      updates(call.input(2)),
      y(call.output(0)),
      workers(call.workers()),
      axis(scatter_axis),
      reduction(scatter_reduction),
      widened(AccumulatesInFloat(data.dtype, reduction)),
      apply(ApplyLoopFor(data.dtype, reduction)),
      first_column_axis_(data.rank()) {
  if (data.rank() == 0) return;
  length = data.dims[axis];
  rows = indices.dims[axis];
  for (int64_t i = data.rank() - 1; i > axis; --i) {
    // A dim joins the columns while all those after it are whole.
    if (row_stride.data == columns && row_stride.updates == columns && first_column_axis_ == i + 1) {
      columns *= indices.dims[i];
      first_column_axis_ = i;
    }
    row_stride = {row_stride.data * data.dims[i], row_stride.indices * indices.dims[i],
                  row_stride.updates * updates.dims[i]};
  }
  planes = indices.elements / (rows * columns);
  dense = updates.elements == indices.elements && data.elements == planes * length * columns;
}

Offsets Problem::RaggedPlaneStart(int64_t plane) const {
  Offsets start = {0, 0, 0};
  Offsets stride = {1, 1, 1};
  for (int64_t i = data.rank() - 1; plane > 0; --i) {
    if (i != axis && i < first_column_axis_) {
      const int64_t at = plane % indices.dims[i];
      plane /= indices.dims[i];
      start = {start.data + at * stride.data, start.indices + at * stride.indices, start.updates + at * stride.updates};
    }
    stride = {stride.data * data.dims[i], stride.indices * indices.dims[i], stride.updates * updates.dims[i]};
  }
  return start;
}

void Problem::LoadCells(int64_t first, int64_t count, char* cells) const {
  const char* source = data.as<char>() + first * data.width;
  if (widened) {
    WidenHalves(data.dtype, source, count, cells);
  } else if (cells != source) {
    std::memcpy(cells, source, count * data.width);
  }
}

void Problem::StoreCells(const char* cells, int64_t first, int64_t count) const {
  char* target = y.as<char>() + first * y.width;
  if (widened) {
    NarrowToHalves(y.dtype, cells, count, target);
  } else if (cells != target) {
    std::memcpy(target, cells, count * y.width);
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
