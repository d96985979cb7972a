// A sum of floats over edges that are sorted by their target, as in the product of a sparse matrix and a dense one. It
// goes through the rows of y, and reads and writes each once, so nothing is copied, decoded or staged first.
#pragma once

#include "ops/indexed/index_range.h"
#include "ops/indexed/loops/row_sums.h"

namespace aicpu::lib_impl::scatter {

// Dense rows that lie so many elements apart.
template <typename Byte>
struct EvenRows {
  Byte* origin;
  int64_t step;
};

struct Segments {
  EvenRows<char> y;
  EvenRows<const char> old_values;
  bool one_old_value;  // it serves all columns of all rows
  bool include_self;
  int64_t columns;  // they have kSummedVector bytes or more
  int64_t edges;
  const int64_t* targets;
  const int64_t* sources;
  IndexRange source_range;
  EvenRows<const char> source;
  const void* weights;  // one for each edge, or null
};

// Some rows of y, and their edges.
struct SegmentRange {
  int64_t first_row;
  int64_t end_row;
  int64_t first_edge;
  int64_t end_edge;
};

// Makes those rows. False if a source index is out of range, or if the targets do not ascend within the rows.
using SegmentLoop = bool (*)(const Segments& all, const SegmentRange& range);

// Null if the dtype or the instruction set has none.
SegmentLoop SegmentLoopFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter
