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

// The weights of some rows of updates. Each serves a run of columns, as that of an attention head does, and they are
// `step` apart. With a step of 0, one weight serves a whole row.
struct Weights : Sources {
  // Where a column's weight lies, after the first of its row.
  int64_t OffsetOf(int64_t column) const { return (first_column + column) / run * step; }

  int64_t run = 1;
  int64_t first_column = 0;  // if the rows are pieces of longer ones, where they start in those
};

// Reduces each of `count` source rows into its target row, in order.
using RowLoop = void (*)(const Targets& cells, const Sources& updates, int64_t count, int64_t columns);

// The updates are elements of `dtype`, and the cells those of its accumulator.
RowLoop RowLoopFor(DataType dtype, Reduction reduction);
// The loop that copies rows of elements of `width` bytes.
RowLoop CopyingRowLoop(int64_t width);

}  // namespace aicpu::lib_impl::scatter
