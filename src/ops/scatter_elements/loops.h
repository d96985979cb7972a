// Scatter's inner loops. Decoding turns indices into offsets, so that applying needs to know no geometry.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/reducers.h"
#include "simd/indices.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {

// With no branch, as signs may be random.
inline int64_t WrapIndex(int64_t index, int64_t length) { return index + (index >> 63 & length); }

// offsets[k] = indices[k] * stride + bases[k], with a negative index counted back from `length`.
// False if an index is outside [-length, length).
bool DecodeIndices(Indices indices, int64_t count, int64_t length, int64_t stride, const int64_t* bases,
                   int64_t* offsets);

inline constexpr int64_t kUpdatesAhead = kReadAhead / sizeof(int64_t);

// Memory that will be read soon. Prefetching it between updates keeps memory busy while they run.
struct Upcoming {
  uintptr_t indices;
  int64_t index_width;
  uintptr_t updates;
  int64_t update_width;

  Upcoming After(int64_t k) const {
    return {indices + k * index_width, index_width, updates + k * update_width, update_width};
  }

  [[gnu::always_inline]] void Prefetch(int64_t k) const {
    PrefetchLine(indices + k * index_width);
    PrefetchLine(updates + k * update_width);
  }
};

// Names one mapped line, as a prefetch from an unmapped one is slow.
inline Upcoming NothingUpcoming() { return {AddressOf(&kCacheLine), 0, AddressOf(&kCacheLine), 0}; }

// Reduces updates[k] into cells[offsets[k]], in order, and prefetches `count` upcoming indices and updates.
using ApplyLoop = void (*)(void* cells, const int64_t* offsets, const void* updates, int64_t count,
                           const Upcoming& upcoming);

// The same for indices that may be offsets already, and updates that lie `update_pitch` bytes apart. Stops at
// the first index outside [0, length), and returns how many it applied.
using TryApplyLoop = int64_t (*)(void* cells, const void* indices, const void* updates, int64_t update_pitch,
                                 int64_t count, int64_t length, const Upcoming& upcoming);

struct Loops {
  ApplyLoop apply;
  TryApplyLoop try_int32;
  TryApplyLoop try_int64;
  const void* identity;  // the cell from which a reduction starts if it forgets the old one
};
// Loops that assign can also prefetch each cell ahead. The other reducers need not, as they load it.
const Loops& LoopsFor(DataType dtype, Reduction reduction, bool prefetch_cells = false);

// Row k of `updates` starts at sources[k], and belongs in the row of `cells` at targets[k]. All count elements.
struct Rows {
  void* cells;
  const int64_t* targets;
  int64_t cell_step;
  const void* updates;
  const int64_t* sources;
  int64_t update_step;
  int64_t count;
  int64_t columns;
};
using RowLoop = void (*)(const Rows& rows);

// Reduces the rows in order. Halves that accumulate go into float32 cells.
RowLoop RowLoopFor(DataType dtype, Reduction reduction);
// These copy rows of halves to rows of float32, and back.
RowLoop WideningRowLoop(DataType half);
RowLoop NarrowingRowLoop(DataType half);

// Turns sums into means: row i is divided by counts[i]. A count of 0 leaves it alone.
void DivideRows(DataType dtype, void* cells, int64_t rows, int64_t columns, const int64_t* counts);

}  // namespace aicpu::lib_impl::scatter_elements
