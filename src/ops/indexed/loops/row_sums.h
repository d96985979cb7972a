// A quicker row loop for the commonest reduction, a sum of floats. It multiplies by the weights as it goes, and keeps a
// row's sums in registers for as long as the updates go to that row. It can also check and use indices as they are.
#pragma once

#include <optional>

#include "ops/indexed/loops/row_loops.h"

namespace aicpu::lib_impl::scatter {

// A SumLoop works in vectors of up to so many bytes. A row must have that many, and each vector must have one weight.
inline constexpr int64_t kSummedVector = 32;

// Dense rows that indices pick: the index `first` + i picks the row that starts i * `pitch` elements from `origin`, for
// an i from 0 to `last`. With the defaults, the indices are a table of offsets, which are all in range.
template <typename Byte>
struct PickedRows {
  bool are_offsets() const { return last == UINT64_MAX; }

  Byte* origin;
  const int64_t* indices;
  int64_t pitch = 1;
  uint64_t last = UINT64_MAX;
  int64_t first = 0;
};

struct Summands {
  PickedRows<char> cells;
  PickedRows<const char> updates;      // whose `first` is 0
  std::optional<int64_t> update_step;  // if the updates are evenly spaced from their origin on, how far
  const Weights* weights;              // or null
  int64_t count;
  int64_t columns;
};

// It stops before the first row that has an index out of range, and returns how many rows it has added.
using SumLoop = int64_t (*)(const Summands& rows);

// Null if the dtype or the instruction set has none.
SumLoop SumLoopFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter
