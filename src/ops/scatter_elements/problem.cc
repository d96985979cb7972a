#include "ops/scatter_elements/problem.h"

#include "ops/planning.h"
#include "simd/copy.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {

void RefuseFirstBadIndex(const Operand& indices, int64_t axis, int64_t length) {
  for (int64_t i = 0; i < indices.elements; ++i) {
    if (length == 0) Refuse({indices.DescribeAt(i), " is outside axis ", axis, ", which is empty"});
    if (indices.IndexAt(i) < -length || indices.IndexAt(i) >= length) {
      Refuse({indices.DescribeAt(i), " is outside [", -length, ", ", length - 1, "], the range of axis ", axis});
    }
  }
  Refuse({"indices changed during the call"});
}

Problem::Problem(const Call& call, int64_t scatter_axis, Reduction scatter_reduction)
    : data(call.input(0)),
      indices(call.input(1)),
      updates(call.input(2)),
      y(call.output(0)),
      workers(AllThreads(call, data.elements + indices.elements)),
      axis(scatter_axis),
      reduction(scatter_reduction),
      widened(AccumulatesInFloat(data.dtype, reduction)),
      loops(ApplyLoopsFor(data.dtype, reduction)) {
  if (data.rank() == 0) return;
  length = data.dims[axis];
  rows = indices.dims[axis];
  for (int64_t i = axis + 1; i < data.rank(); ++i) {
    columns *= indices.dims[i];
    pitch *= data.dims[i];
  }
  planes = indices.elements / (rows * columns);
  const int64_t covered = axis == 0 ? data.elements : data.elements / data.dims[0] * indices.dims[0];
  dense = updates.elements == indices.elements && covered == planes * length * columns;
}

bool Problem::UpdatesLandNearby() const { return LandsNearby(IndicesOf(indices), rows, columns, pitch * cell_bytes()); }

void Problem::LoadCells(int64_t first, int64_t count, char* cells) const {
  const char* source = data.as<char>() + first * data.width;
  if (widened) {
    WidenHalves(data.dtype, source, count, cells);
  } else if (cells != source) {
    CopyBytes(cells, source, count * data.width);
  }
}

void Problem::StoreCells(const char* cells, int64_t first, int64_t count) const {
  char* target = y.as<char>() + first * y.width;
  if (widened) {
    NarrowToHalves(y.dtype, cells, count, target);
  } else if (cells != target) {
    CopyBytes(target, cells, count * y.width);
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
