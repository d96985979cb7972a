#include "ops/indexed/problem.h"

#include <utility>

namespace aicpu::lib_impl::scatter {
namespace {

// The tensor whose order in memory the loops follow: the largest, unless it is expanded.
Tensor GuideOf(const Scatter& scatter) {
  const Dims dims = scatter[kIndices].dims;
  if (dims[scatter.axis] <= scatter.range.length) return kY;
  for (Tensor tensor : {kUpdates, kIndices}) {
    const Shape strides = scatter[tensor].Strides();
    int64_t dim = 0;
    while (dim < dims.rank() && (dims[dim] == 1 || strides[dim] != 0)) ++dim;
    if (dim == dims.rank()) return tensor;
  }
  return kY;
}

// The step of each tensor along each dim.
void FindSteps(const Scatter& scatter, bool in_place, Steps* steps) {
  const int64_t rank = scatter[kIndices].rank();
  for (Tensor tensor : {kY, kIndices, kData, kUpdates, kSourceIndices, kWeights}) {
    // An absent tensor takes the steps of the indices, which keep no loops from merging that would otherwise merge.
    const Tensor like = scatter.tensors[tensor] == nullptr ? kIndices : tensor == kData && in_place ? kY : tensor;
    if (like != tensor) {
      for (int64_t dim = 0; dim < rank; ++dim) steps[dim][tensor] = steps[dim][like];
      continue;
    }
    const Shape strides = scatter[tensor].Strides();
    for (int64_t dim = 0; dim < rank; ++dim) steps[dim][tensor] = strides[dim];
  }
}

}  // namespace

Problem::Problem(const Scatter& scatter, bool data_is_y)
    : dtype(scatter[kY].dtype),
      index_type(scatter[kIndices].dtype),
      width(scatter[kY].width),
      index_width(scatter[kIndices].width),
      y_elements(scatter[kY].elements),
      last_dim(scatter[kIndices].dims[scatter[kIndices].rank() - 1]),
      reduction(scatter.reduction),
      accumulator(AccumulatorFor(dtype, reduction)),
      include_self(scatter.include_self),
      in_place(data_is_y),
      range(scatter.range),
      gather(scatter.gather),
      weighted(scatter.tensors[kWeights] != nullptr),
      rows{scatter[kIndices].dims[scatter.axis], {}},
      length(range.length) {
  Steps steps[kMaxRank];
  FindSteps(scatter, in_place, steps);
  const Dims dims = scatter[kIndices].dims;
  for (int64_t dim = 0; dim < dims.rank(); ++dim) {
    if (dim != scatter.axis) planes.AddInnermost({dims[dim], steps[dim]});
  }
  rows.step = steps[scatter.axis];
  const Tensor guide = GuideOf(scatter);
  planes.OrderBy(guide);
  const uint64_t row_step = Magnitude(rows.step[guide]);
  if (row_step == 0 || Magnitude(planes.innermost().step[guide]) < row_step) TakeColumns();
  while (rows_level < planes.depth() && Magnitude(planes[rows_level].step[guide]) > row_step) ++rows_level;
}

void Problem::TakeColumns() {
  columns = planes.TakeInnermost();
  weight_step = weighted ? std::exchange(columns.step[kWeights], 0) : 0;
  // Planes that would be more columns, but that each has a weight of its own, become columns too. Rows are then long.
  Loop<kTensors> heads = planes.innermost();
  const int64_t head_step = std::exchange(heads.step[kWeights], 0);
  if (!weighted || weight_step != 0 || heads.size == 1 || !columns.Fills(heads)) return;
  weight_run = columns.size;
  weight_step = head_step;
  columns.size *= planes.TakeInnermost().size;
}

int64_t Problem::InterleavedPlanes() const {
  int64_t count = 1;
  for (int level = rows_level; level < planes.depth(); ++level) count *= planes[level].size;
  return count;
}

Problem Problem::WithPlanesAsColumns() const {
  Problem joined = *this;
  joined.TakeColumns();
  joined.rows_level = joined.planes.depth();
  return joined;
}

}  // namespace aicpu::lib_impl::scatter
