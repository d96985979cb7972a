#include "ops/indexed/scans.h"

#include "ops/planning.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter {
namespace {

bool WorthScanningRows(const Problem& p) {
  return p.columns.size >= kLeastScannedRow && p.columns.step[kIndices] == 1 && kIndexTypes.Has(p.index_type);
}

// Whether some of the rows of all planes each hold one value in their first so many columns.
bool RangeIsConstant(const View& indices, const Problem& p, int64_t begin, int64_t end, int64_t columns) {
  LoopNest<kTensors> rows = p.planes;
  rows.AddInnermost(p.rows);
  bool constant = true;
  rows.ForEachRun(begin, end, [&](const Steps& at, int64_t count) {
    constant = constant && RowsAreConstant(Indices(indices.dtype, indices.data) + at[kIndices], count,
                                           rows.innermost().step[kIndices], columns);
  });
  return constant;
}

bool AllRowsAreConstant(const View& indices, const Problem& p, const Budget& budget) {
  const Indices first = Indices(indices.dtype, indices.data) + p.planes.At(0)[kIndices];
  if (first[0] != first[1]) return false;  // most indices that vary end here, at no cost
  const int64_t rows = p.planes.size() * p.rows.size;
  for (int64_t row : {int64_t{0}, rows / 2, rows - 1}) {
    if (!RangeIsConstant(indices, p, row, row + 1, kLeastScannedRow)) return false;
  }
  const Machine machine = ThisMachine();
  const int64_t bytes = p.update_count() * p.index_width;
  return TeamFor(machine.PassTime(bytes, bytes), machine, budget).AllShards(rows, 1, [&](Shard shard) {
    return RangeIsConstant(indices, p, shard.begin, shard.end, p.columns.size);
  });
}

int64_t RowBytes(const Problem& p) { return p.columns.size * p.accumulator.cell_bytes; }

bool RunIsInRange(const Problem& p, const char* values, Loop<1> run) {
  const auto in_range = [&](Indices indices, int64_t count) {
    return AllInRange(indices, count, -p.range.wrap, p.range.length - 1);
  };
  if (run.step[0] == 1 && kIndexTypes.Has(p.index_type)) return in_range({p.index_type, values}, run.size);
  constexpr int64_t kBlock = 256;
  int64_t wide[kBlock];
  for (int64_t first = 0; first < run.size; first += kBlock) {
    const int64_t count = std::min(kBlock, run.size - first);
    Mover::Widening(p.index_type)
        .Move(wide, values + first * run.step[0] * p.index_width, {1, {}}, {count, {{1, run.step[0]}}});
    if (!in_range(wide, count)) return false;
  }
  return true;
}

}  // namespace

void StudyIndices(const View& indices, const Budget& budget, Problem& p) {
  if (WorthScanningRows(p) && AllRowsAreConstant(indices, p, budget)) p.columns.step[kIndices] = 0;
  const auto index_at = [&](int64_t row) { return ReadIndex(p.index_type, indices.data, row * p.rows.step[kIndices]); };
  p.nearby = LandsNearby(p.rows.size, p.length, RowBytes(p), index_at);
  constexpr int64_t kSigns = 8;
  for (int64_t row = 0; row < std::min(kSigns, p.rows.size); ++row) p.many_negative |= index_at(row) < 0;
}

void ForEachPossibleStudy(Problem p, FunctionRef<const Problem&> visit) {
  const auto visit_near_and_far = [&] {
    for (bool nearby : {false, true}) {
      p.nearby = nearby || !MayLandFar(p.rows.size, p.length, RowBytes(p));
      visit(p);
    }
  };
  visit_near_and_far();
  if (!WorthScanningRows(p)) return;
  p.columns.step[kIndices] = 0;
  visit_near_and_far();
}

bool IndicesAreInRange(const View& indices, const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kGrain = 1024;
  LoopNest<1> distinct;  // the loops along which the indices are not expanded
  const auto add = [&](const Loop<kTensors>& loop) {
    if (loop.step[kIndices] != 0) distinct.AddInnermost({loop.size, {{loop.step[kIndices]}}});
  };
  for (int level = 0; level < p.planes.depth(); ++level) add(p.planes[level]);
  add(p.rows);
  add(p.columns);
  distinct.OrderBy(0);
  const char* const first = indices.as<char>() + p.planes.At(0)[kIndices] * p.index_width;
  const int64_t bytes = distinct.size() * p.index_width;
  return TeamFor(machine.PassTime(bytes, bytes), machine, budget).AllShards(distinct.size(), kGrain, [&](Shard shard) {
    bool in_range = true;
    distinct.ForEachRun(shard.begin, shard.end, [&](const Offsets<1>& at, int64_t count) {
      in_range = in_range && RunIsInRange(p, first + at[0] * p.index_width, {count, distinct.innermost().step});
    });
    return in_range;
  });
}

void RefuseBadIndex(const Operand& all_indices, int64_t axis, IndexRange range) {
  // The first bad index lies at the start of every dim that is expanded, so the rest of those need no look.
  Shape dims(all_indices.dims);
  for (int64_t dim = 0; dim < all_indices.strides.rank(); ++dim) {
    if (all_indices.strides[dim] == 0) dims[dim] = 1;
  }
  View view = all_indices;
  view.dims = dims.dims();
  const Operand indices = Operand::Of(view, all_indices.name);
  if (range.length == 0) Refuse({indices.DescribeAt(0), " is outside axis ", axis, ", which is empty"});
  const int64_t least = kSignedTypes.Has(indices.dtype) ? -range.wrap : 0;
  for (int64_t i = 0; i < indices.elements; ++i) {
    if (const int64_t index = indices.IntegerAt(i); index < least || index >= range.length) {
      Refuse(
          {indices.DescribeAt(i), " is outside [", -range.wrap, ", ", range.length - 1, "], the range of axis ", axis});
    }
  }
}

}  // namespace aicpu::lib_impl::scatter
