// Loops over the rows that indices pick. They are what models need besides the library's scatters: the gather that
// is a scatter's gradient, and two gradients of GatherScatter. All run on PyTorch's threads, and need no GIL.
#pragma once

#include "view.h"

namespace aicpu::torch {

// A tensor whose rows, the slices along dim 0, are dense, and a 1-D index of int32 or int64 that picks some.
struct PickedRows {
  View table;
  View index;
  bool negative_indices = true;
};

// Each function writes a dense `out`, and returns false if an index is out of range.

// out[e] = source[e], for any dtype.
bool GatherRows(const PickedRows& source, const View& out);

// Cuts each row into as many equal groups as `out` has columns: out[e, g] is the dot product of group g of a[e] and
// of b[e]. All are of float32, or all of float64.
bool DotRows(const PickedRows& a, const PickedRows& b, const View& out);

// out[a.index[e]] += (a[e] == b[e]) * values[b.index[e]], element by element and in the order of e. `out` has the
// shape of a's table, and `values` that of b's. With no `values`, it counts the matches. The dtypes are as above.
bool AddWhereEqual(const PickedRows& a, const PickedRows& b, const View* values, const View& out);

}  // namespace aicpu::torch
