#include "ops/indexed/scans.h"

#include "ops/indexed/block_reader.h"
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

void TakeByRows(Problem& p, bool listed) {
  p.columns.step[kIndices] = 0;
  if (listed) p.rows.step[kIndices] = 1;
}

// Whether the indices are one list, of a kind that is quick to scan, and long enough to be cut into bands.
bool WorthScanningOrder(const Problem& p) {
  constexpr int64_t kLeastRows = 4 * kLongestBlock;
  if (p.rows.size < kLeastRows || !kIndexTypes.Has(p.index_type)) return false;
  for (int level = 0; level < p.planes.depth(); ++level) {
    if (p.planes[level].step[kIndices] != 0) return false;
  }
  return p.columns.step[kIndices] == 0;
}

// Whether the values from `begin` to `end`, that one included, ascend from 0 or more.
bool Ascend(Indices indices, int64_t begin, int64_t end) {
  return indices.Visit([begin, end, step = indices.step()](const auto* values) {
    std::make_unsigned_t<std::decay_t<decltype(*values)>> signs = values[begin * step];
    for (int64_t i = begin; i < end; ++i) {
      const decltype(signs) next = values[(i + 1) * step];
      signs |= next | (next - values[i * step]);
    }
    return signs >> (8 * sizeof(signs) - 1) == 0;
  });
}

bool AreSorted(const View& view, const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kSamples = 16;
  const Indices indices(view.dtype, view.data, p.rows.step[kIndices]);
  const Indices samples(view.dtype, view.data, p.rows.step[kIndices] * (p.rows.size / kSamples));
  if (!Ascend(indices, 0, kSamples) || !Ascend(samples, 0, kSamples - 1)) return false;
  return TeamFor(p.rows.size * machine.costs.step / 2, machine, budget)
      .AllShards(p.rows.size - 1, kKiB, [&](Shard shard) { return Ascend(indices, shard.begin, shard.end); });
}

int64_t RowBytes(const Problem& p) { return p.columns.size * p.accumulator.cell_bytes; }

bool RunIsInRange(const Operand& indices, IndexRange range, const char* values, Loop<1> run) {
  const auto in_range = [&](Indices some, int64_t count) {
    return AllInRange(some, count, -range.wrap, range.length - 1);
  };
  if (run.step[0] == 1 && kIndexTypes.Has(indices.dtype)) return in_range({indices.dtype, values}, run.size);
  constexpr int64_t kBlock = 256;
  int64_t wide[kBlock];
  for (int64_t first = 0; first < run.size; first += kBlock) {
    const int64_t count = std::min(kBlock, run.size - first);
    Mover::Widening(indices.dtype)
        .Move(wide, values + first * run.step[0] * indices.width, {1, {}}, {count, {{1, run.step[0]}}});
    if (!in_range(wide, count)) return false;
  }
  return true;
}

bool TensorIsInRange(const Scatter& scatter, Tensor tensor, IndexRange range, const Problem& p, const Machine& machine,
                     const Budget& budget) {
  constexpr int64_t kGrain = 1024;
  const Operand& indices = scatter[tensor];
  LoopNest<1> distinct;  // the loops along which the indices are not expanded
  const auto add = [&](const Loop<kTensors>& loop) {
    if (loop.step[tensor] != 0) distinct.AddInnermost({loop.size, {{loop.step[tensor]}}});
  };
  for (int level = 0; level < p.planes.depth(); ++level) add(p.planes[level]);
  add(p.rows);
  add(p.columns);
  distinct.OrderBy(0);
  const char* const first = indices.as<char>() + p.planes.At(0)[tensor] * indices.width;
  const int64_t bytes = distinct.size() * indices.width;
  return TeamFor(machine.PassTime(bytes, bytes), machine, budget).AllShards(distinct.size(), kGrain, [&](Shard shard) {
    bool in_range = true;
    distinct.ForEachRun(shard.begin, shard.end, [&](const Offsets<1>& at, int64_t count) {
      in_range =
          in_range && RunIsInRange(indices, range, first + at[0] * indices.width, {count, distinct.innermost().step});
    });
    return in_range;
  });
}

}  // namespace

bool RowsSeemConstant(const View& indices, const Problem& p) {
  if (!WorthScanningRows(p)) return false;
  const Indices first = Indices(indices.dtype, indices.data) + p.planes.At(0)[kIndices];
  if (first[0] != first[1]) return false;  // most indices that vary end here, at no cost
  const int64_t rows = p.planes.size() * p.rows.size;
  const auto is_constant = [&](int64_t row) { return RangeIsConstant(indices, p, row, row + 1, kLeastScannedRow); };
  return is_constant(0) && is_constant(rows / 2) && is_constant(rows - 1);
}

bool FindConstantRows(const Operand& indices, const Machine& machine, const Budget& budget, char* list, Problem& p) {
  const int64_t cached_rows = CeilDiv(machine.caches.own / 8, p.columns.size * p.index_width);
  const int64_t step = p.rows.step[kIndices];
  const auto scan = [&](Shard shard) {
    for (int64_t row = shard.begin; row < shard.end; row += cached_rows) {
      const int64_t end = std::min(shard.end, row + cached_rows);
      if (!RangeIsConstant(indices, p, row, end, p.columns.size)) return false;
      if (list == nullptr) continue;
      Mover::Copying(indices.width, machine)
          .Move(list + row * indices.width, indices.as<char>() + row * step * indices.width, {1, {}},
                {end - row, {{1, step}}});
    }
    return true;
  };
  const int64_t bytes = p.update_count() * p.index_width;
  const Team team = TeamFor(machine.PassTime(bytes, bytes), machine, budget);
  if (!team.AllShards(p.planes.size() * p.rows.size, 1, scan)) return false;
  TakeByRows(p, list != nullptr);
  return true;
}

int64_t BytesToListRows(const Problem& p, const Machine& machine, const Budget& budget) {
  // Wide cells may need all the scratch that there is.
  if (!WorthScanningRows(p) || p.planes.size() > 1 || p.accumulator.wide) return 0;
  if (p.planes.At(0)[kIndices] != 0) return 0;  // the columns are reversed, and would be read from before the list
  const int64_t bytes = RoundUp(p.rows.size * p.index_width, kCacheLine);
  const bool uncached = p.update_count() * p.index_width > machine.caches.last;
  return uncached && bytes > kStackScratch && bytes <= budget.scratch / 4 ? bytes : 0;
}

void StudyOrder(const View& indices, const Machine& machine, const Budget& budget, Problem& p) {
  p.sorted = WorthScanningOrder(p) && AreSorted(indices, p, machine, budget);
  const auto index_at = [&](int64_t row) { return ReadIndex(p.index_type, indices.data, row * p.rows.step[kIndices]); };
  p.nearby = LandsNearby(p.rows.size, p.length, RowBytes(p), index_at);
  constexpr int64_t kSigns = 8;
  for (int64_t row = 0; row < std::min(kSigns, p.rows.size); ++row) p.many_negative |= index_at(row) < 0;
}

void ForEachPossibleStudy(Problem p, bool rows_are_listed, FunctionRef<const Problem&> visit) {
  const auto visit_each_order = [&] {
    for (bool nearby : {false, true}) {
      p.nearby = nearby || !MayLandFar(p.rows.size, p.length, RowBytes(p));
      p.sorted = false;
      visit(p);
      p.sorted = WorthScanningOrder(p);
      if (p.sorted) visit(p);
    }
  };
  visit_each_order();
  if (!WorthScanningRows(p)) return;
  TakeByRows(p, rows_are_listed);
  visit_each_order();
}

bool IndicesAreInRange(const Scatter& scatter, const Problem& p, const Machine& machine, const Budget& budget) {
  return TensorIsInRange(scatter, kIndices, p.range, p, machine, budget) &&
         (!p.gather || TensorIsInRange(scatter, kSourceIndices, p.gather->range, p, machine, budget));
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
