#include "ops/scatter_elements/problem.h"

#include "platform/machine.h"
#include "simd/transpose.h"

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

// For planes of one column that all get the same indices.
Lanes HowToJoin(const Problem& p, int threads) {
  constexpr int64_t kLongest = kMiB / kLeastTransposedRow;
  constexpr int64_t kShort = 16;
  // A row must save more than three transpositions cost: it does if it has many cells, or if lone cells are slow.
  const bool gains = p.width <= 2 || p.counted() || (p.width == 4 && p.length * p.width > Caches().first_level);
  const bool busy = 2 * p.rows.size >= p.length && std::min(p.length, p.rows.size) * p.width >= kSquareBytes;
  const int64_t lanes = p.planes.innermost().size;
  const int64_t least_lanes = kLeastTransposedRow / p.cell_bytes();
  const bool enough = lanes >= least_lanes && p.planes.size() / least_lanes >= threads / 2;
  if (gains && enough && p.length <= kLongest && (busy || (p.accumulates() && p.length <= kShort))) {
    return Lanes::kTransposed;
  }
  const bool within_a_line = p.rows.size <= kShort / 2 && p.length <= kCacheLine / p.width;
  return within_a_line && lanes >= 4 * kShort && !p.accumulates() ? Lanes::kJoined : Lanes::kApart;
}

}  // namespace

Problem::Problem(const Views& views, int64_t axis, Reduction how, bool with_self, bool data_is_y, int threads)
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
  } else if (planes.innermost().step[kIndices] == 0) {
    lanes = HowToJoin(*this, threads);
    if (lanes != Lanes::kApart) columns = planes.TakeInnermost();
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
