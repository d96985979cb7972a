// The inner loops that update a whole row of cells at a time, in vectors.
#pragma once

#include <cstdint>

#include "ops/indexed/loops/reducers.h"

namespace aicpu::lib_impl::scatter {

// Rows that lie anywhere: row k starts offsets[k] elements from `origin`, and its elements are `step` apart.
template <typename Byte>
struct RowsAt {
  Byte* origin;
  const int64_t* offsets;
  int64_t step = 1;
};
using Targets = RowsAt<char>;
using Sources = RowsAt<const char>;

// Reduces each of `count` source rows into its target row, in order.
using RowLoop = void (*)(const Targets& cells, const Sources& updates, int64_t count, int64_t columns);

// The updates are elements of `dtype`, and the cells those of its accumulator.
RowLoop RowLoopFor(DataType dtype, Reduction reduction);
// The loop that copies rows of elements of `width` bytes.
RowLoop CopyingRowLoop(int64_t width);

}  // namespace aicpu::lib_impl::scatter
