#include "ops/scatter_elements/indices.h"

#include "ops/planning.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// The same values, with each expanded dim cut to 1. Its dims are kept in `dims`.
Operand WithoutRepeats(const Operand& indices, Shape& dims) {
  dims = Shape(indices.dims);
  for (int64_t axis = 0; axis < indices.strides.rank(); ++axis) {
    if (indices.strides[axis] == 0) dims[axis] = 1;
  }
  View view = indices;
  view.dims = dims.dims();
  return Operand::Of(view, indices.name);
}

bool RunIsInRange(const Operand& indices, const char* values, Loop<1> run, int64_t length) {
  if (run.step[0] == 1 && kIndexTypes.Has(indices.dtype)) {
    return AllInRange({indices.dtype, values}, run.size, -length, length - 1);
  }
  constexpr int64_t kBlock = 256;
  int64_t wide[kBlock];
  for (int64_t first = 0; first < run.size; first += kBlock) {
    const int64_t count = std::min(kBlock, run.size - first);
    Mover::Widening(indices.dtype)
        .Move(wide, values + first * run.step[0] * indices.width, {1, {}}, {count, {{1, run.step[0]}}});
    if (!AllInRange(wide, count, -length, length - 1)) return false;
  }
  return true;
}

bool WorthScanningRows(const Operand& indices, const Problem& p) {
  constexpr int64_t kLeastUpdates = 128;  // with fewer, the pass costs more than it saves
  return p.columns.size >= kLeastScannedRow && p.columns.step[kIndices] == 1 &&
         (indices.elements >= kLeastUpdates || p.accumulates()) && kIndexTypes.Has(indices.dtype);
}

// In the shard of all planes' rows, as far as so many columns.
bool ShardIsConstant(const Operand& indices, const Problem& p, Shard shard, int64_t columns) {
  LoopNest<kTensors> rows = p.planes;
  rows.AddInnermost(p.rows);
  bool constant = true;
  rows.ForEachRun(shard.begin, shard.end, [&](const Steps& at, int64_t count) {
    constant = constant && RowsAreConstant(Indices(indices.dtype, indices.data) + at[kIndices], count,
                                           rows.innermost().step[kIndices], columns);
  });
  return constant;
}

bool SomeRowsAreConstant(const Operand& indices, const Problem& p) {
  const Indices first = Indices(indices.dtype, indices.data) + p.planes.At(0)[kIndices];
  if (first[0] != first[1]) return false;  // most others end here, at no cost
  const int64_t rows = p.planes.size() * p.rows.size;
  for (int64_t row : {int64_t{0}, rows / 2, rows - 1}) {
    if (!ShardIsConstant(indices, p, {row, row + 1, 0}, kLeastScannedRow)) return false;
  }
  return true;
}

}  // namespace

bool IndicesAreInRange(const Operand& all_indices, int64_t length, const Budget& budget) {
  constexpr int64_t kGrain = 1024;
  Shape dims;
  const Operand indices = WithoutRepeats(all_indices, dims);
  LoopNest<1> nest(indices.dims, {&indices});
  nest.OrderBy(0);
  return budget.Take(indices.bytes / kBytesPerThread).AllShards(indices.elements, kGrain, [&](Shard shard) {
    bool in_range = true;
    nest.ForEachRun(shard.begin, shard.end, [&](const Offsets<1>& at, int64_t count) {
      in_range = in_range && RunIsInRange(indices, indices.as<char>() + at[0] * indices.width,
                                          {count, nest.innermost().step}, length);
    });
    return in_range;
  });
}

void RefuseFirstBadIndex(const Operand& all_indices, int64_t axis, int64_t length) {
  Shape dims;
  const Operand indices = WithoutRepeats(all_indices, dims);
  if (length == 0) Refuse({indices.DescribeAt(0), " is outside axis ", axis, ", which is empty"});
  const int64_t least = kSignedTypes.Has(indices.dtype) ? -length : 0;
  for (int64_t i = 0; i < indices.elements; ++i) {
    if (const int64_t index = indices.IntegerAt(i); index < least || index >= length) {
      Refuse({indices.DescribeAt(i), " is outside [", -length, ", ", length - 1, "], the range of axis ", axis});
    }
  }
  Refuse({"indices changed during the call"});
}

bool AllRowsAreConstant(const Operand& indices, const Problem& p, const Budget& budget, char* firsts) {
  const int64_t pitch = p.rows.step[kIndices];
  const int64_t cached_rows = CeilDiv(8 * kKiB, p.columns.size);
  const Mover copy = Mover::Copying(indices.width, {});
  return budget.Take(indices.bytes / kBytesPerThread).AllShards(p.planes.size() * p.rows.size, 1, [&](Shard shard) {
    for (int64_t row = shard.begin; row < shard.end; row += cached_rows) {
      const Shard piece{row, std::min(shard.end, row + cached_rows), 0};
      if (!ShardIsConstant(indices, p, piece, p.columns.size)) return false;
      if (firsts == nullptr) continue;
      copy.Move(firsts + row * indices.width, indices.as<char>() + row * pitch * indices.width, {1, {}},
                {piece.size(), {{1, pitch}}});
    }
    return true;
  });
}

void SampleIndices(const Operand& indices, Problem& p) {
  if (WorthScanningRows(indices, p) && SomeRowsAreConstant(indices, p)) p.GuessConstantRows(true);
  Operand column = indices;
  column.dims = {&p.rows.size, 1};
  column.strides = {&p.rows.step[kIndices], 1};
  p.nearby = LandsNearby(p.rows.size, p.length, p.columns.size * p.cell_bytes(),
                         [&](int64_t row) { return column.IntegerAt(row); });
}

void ForEachPossibleSample(const Operand& indices, Problem p, FunctionRef<const Problem&> visit) {
  const bool may_guess = WorthScanningRows(indices, p);
  for (bool guess : {false, true}) {
    if (guess && !may_guess) return;
    if (guess) p.GuessConstantRows(true);
    for (bool nearby : {false, true}) {
      p.nearby = nearby || !MayLandFar(p.rows.size, p.length, p.columns.size * p.cell_bytes());
      visit(p);
    }
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
