// A quicker row loop for the commonest reduction, a sum of floats. It multiplies by the weights as it goes, and keeps a
// row's sums in registers for as long as the updates go to that row. It can also check and use indices as they are.
#pragma once

#include <algorithm>
#include <optional>

#include "base/arithmetic.h"
#include "ops/indexed/loops/row_loops.h"

namespace aicpu::lib_impl::scatter {

// A SumLoop works in vectors of up to so many bytes. A row must have that many, and each vector must have one weight.
inline constexpr int64_t kSummedVector = 32;
inline constexpr int kMostSummedVectors = 13;  // at a time, which leaves x86 three registers to work in

struct ColumnPiece {
  int64_t first;
  int64_t columns;
  int64_t vectors;
};

// Cuts rows into the fewest equal pieces that the registers hold.
template <typename Visit>
void ForEachPiece(int64_t columns, int64_t lanes, const Visit& visit) {
  for (int64_t first = 0, pieces = CeilDiv(columns, kMostSummedVectors * lanes); pieces > 0; --pieces) {
    const int64_t vectors = CeilDiv(CeilDiv(columns - first, lanes), pieces);
    const int64_t taken = std::min(vectors * lanes, columns - first);
    visit(ColumnPiece{first, taken, vectors});
    first += taken;
  }
}

// Dense rows that indices pick: the index `first` + i picks the row that starts i * `pitch` elements from `origin`, for
// an i from 0 to `last`. With the defaults, the indices are a table of offsets, which are all in range.
struct PickedRows {
  bool are_offsets() const { return last == UINT64_MAX; }

  char* origin;
  const int64_t* indices;
  int64_t pitch = 1;
  uint64_t last = UINT64_MAX;
  int64_t first = 0;
};

struct Summands {
  PickedRows cells;
  Sources updates;
  std::optional<int64_t> update_step;  // if the updates are evenly spaced from their origin on, how far
  const Weights* weights;              // or null
  int64_t count;
  int64_t columns;
};

// Returns how many rows it has added. With offsets that is all. With indices, it stops before the first that is out of
// range, or at once if the list is better summed by its offsets.
using SumLoop = int64_t (*)(const Summands& rows);

// Null if the dtype or the instruction set has none.
SumLoop SumLoopFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter
