#include "ops/indexed/row_combiner.h"

#include "simd/transpose.h"

namespace aicpu::lib_impl::scatter {

void RowCombiner::Forget(const Targets& cells, int64_t count, int64_t columns) const {
  static constexpr BlockTable kZeros = {};
  const Sources identity{static_cast<const char*>(p_.accumulator.identity), kZeros.data(), /*step=*/0};
  CopyingRowLoop(p_.accumulator.cell_bytes)(cells, identity, count, columns);
}

bool RowCombiner::CanSum(const RowList& list) const {
  if (sum_ == nullptr || list.cells.step != 1 || list.updates.step != 1) return false;
  const Weights& weights = list.weights;
  const bool whole_vectors = (weights.run | weights.first_column | list.columns) * p_.width % kSummedVector == 0;
  return list.columns * p_.width >= kSummedVector && (weights.step == 0 || whole_vectors);
}

// Rows with gaps are packed if vectors can transpose them, or if their reduction is slow without vectors.
bool RowCombiner::WorthPacking(const RowList& list, int64_t row_step) const {
  if (list.updates.step == 0 || list.updates.step == 1 || list.cells.step != 1) return false;
  const bool transposes = row_step == 1 && p_.width <= kWidestTransposed;
  const bool extreme = p_.reduction == Reduction::kMin || p_.reduction == Reduction::kMax;
  return list.columns * p_.width >= kSquareBytes && (transposes || extreme || p_.accumulator.halves);
}

// Calls fill(top, rows, left, columns) to put each piece of the updates into the buffer, and combines it.
template <typename Fill>
void RowCombiner::CombineInPieces(const RowList& list, int64_t most_row_bytes, const Fill& fill) {
  const int64_t piece_columns = std::min(list.columns, most_row_bytes / p_.width);
  for (int64_t left = 0; left < list.columns; left += piece_columns) {
    const int64_t columns = std::min(piece_columns, list.columns - left);
    const int64_t piece_rows = std::min<int64_t>(kLongestBlock, sizeof(buffers_.rows) / (columns * p_.width));
    if (columns != tabulated_columns_) {
      for (int64_t k = 0; k < piece_rows; ++k) buffers_.offsets[k] = k * columns;
      tabulated_columns_ = columns;
    }
    char* const cells = list.cells.origin + left * list.cells.step * p_.accumulator.cell_bytes;
    for (int64_t top = 0; top < list.count; top += piece_rows) {
      const int64_t rows = std::min(piece_rows, list.count - top);
      fill(top, rows, left, columns);
      combine_({cells, list.cells.offsets + top, list.cells.step}, {buffers_.rows, buffers_.offsets.data()}, rows,
               columns);
    }
  }
}

void RowCombiner::Combine(const RowList& list, std::optional<int64_t> row_step) {
  const Sources& updates = list.updates;
  if (CanSum(list)) {
    Sum(list, {list.cells.origin, list.cells.offsets}, row_step);
    return;
  }
  if (p_.weighted) {
    const WeighLoop weigh = WeighLoopFor(p_.dtype);
    return CombineInPieces(list, kLongRunBytes, [&](int64_t top, int64_t rows, int64_t left, int64_t columns) {
      Weights weights = list.weights;
      weights.offsets += top;
      weights.first_column += left;
      weigh({updates.origin + left * updates.step * p_.width, updates.offsets + top, updates.step}, weights, rows,
            list.count - top, columns, buffers_.rows);
    });
  }
  if (!row_step || !WorthPacking(list, *row_step)) return combine_(list.cells, updates, list.count, list.columns);

  // The pieces are tall if the updates run down the columns in memory, and otherwise wide.
  constexpr int64_t kBytes = sizeof(buffers_.rows);
  const bool tall = Magnitude(*row_step) < Magnitude(updates.step);
  const int64_t row_bytes = tall ? std::max(kCacheLine, RoundDown(kBytes / list.count, kCacheLine)) : kBytes;
  CombineInPieces(list, row_bytes, [&](int64_t top, int64_t rows, int64_t left, int64_t columns) {
    mover_.Move(buffers_.rows, updates.origin + (updates.offsets[top] + left * updates.step) * p_.width,
                {rows, {{columns, *row_step}}}, {columns, {{1, updates.step}}});
  });
}

}  // namespace aicpu::lib_impl::scatter
