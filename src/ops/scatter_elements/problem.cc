#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// The tensor whose order in memory the loops follow: the largest, unless it is expanded.
Tensor GuideOf(const Views& views, int64_t axis) {
  const Dims dims = views[kIndices].dims;
  if (dims[axis] <= views[kY].dims[axis]) return kY;
  for (Tensor tensor : {kUpdates, kIndices}) {
    const Shape strides = views[tensor].Strides();
    int64_t dim = 0;
    while (dim < dims.rank() && (dims[dim] == 1 || strides[dim] != 0)) ++dim;
    if (dim == dims.rank()) return tensor;
  }
  return kY;
}

// Whether many planes, each within a cache line, get the same few indices.
bool HasSharedShortLanes(const Problem& p) {
  constexpr int64_t kMostRows = 8;
  constexpr int64_t kLeastPlanes = 64;
  const Loop<kTensors>& lanes = p.planes.innermost();
  return lanes.step[kIndices] == 0 && lanes.size >= kLeastPlanes && p.rows.size <= kMostRows &&
         p.length <= kCacheLine / p.width && !p.accumulates();
}

}  // namespace

Problem::Problem(const Views& views, int64_t axis, Reduction how, bool with_self, bool data_is_y)
    : dtype(views[kY].dtype),
      cell_type(AccumulatesInFloat(dtype, how) ? DT_FLOAT : dtype),
      index_type(views[kIndices].dtype),
      width(InfoOf(dtype).width),
      reduction(how),
      include_self(with_self || how == Reduction::kNone),
      in_place(data_is_y),
      planes(views[kIndices].dims, {&views[kData], &views[kIndices], &views[kUpdates], &views[kY]}, axis),
      rows{views[kIndices].dims[axis], {}},
      length(views[kY].dims[axis]) {
  for (size_t tensor = 0; tensor < kTensors; ++tensor) rows.step[tensor] = views[tensor].Strides()[axis];
  const Tensor guide = GuideOf(views, axis);
  planes.OrderBy(guide);
  if (rows.step[guide] == 0 || Magnitude(planes.innermost().step[guide]) < Magnitude(rows.step[guide])) {
    columns = planes.TakeInnermost();
  } else if (HasSharedShortLanes(*this)) {
    columns = planes.TakeInnermost();
    columns_outside = true;
  }
  while (rows_level < planes.depth() && Magnitude(planes[rows_level].step[guide]) > Magnitude(rows.step[guide])) {
    ++rows_level;
  }
}

int64_t Problem::InterleavedPlanes() const {
  int64_t count = 1;
  for (int level = rows_level; level < planes.depth(); ++level) count *= planes[level].size;
  return count;
}

}  // namespace aicpu::lib_impl::scatter_elements
