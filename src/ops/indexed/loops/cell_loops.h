// The inner loops that update one cell at a time.
#pragma once

#include <cstdint>

#include "ops/indexed/index_range.h"
#include "ops/indexed/loops/reducers.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter {

// Memory that will be read soon. A loop prefetches it between its updates, which keeps memory busy while they run.
struct Upcoming {
  uintptr_t address;
  int64_t pitch;  // how many bytes further on it is with each update

  [[gnu::always_inline]] void Prefetch(int64_t k) const { PrefetchLine(address + k * pitch); }
};

// The cells of later planes, in y and where their old values are. Updates hit their lines in no order that the hardware
// could foresee, so a loop prefetches them all, a few with each batch of updates.
struct UpcomingCells {
  uintptr_t y = 0;
  uintptr_t old = 0;
  int64_t pitch = 0;  // how many bytes of cells each update stands for; 0 prefetches nothing

  UpcomingCells After(int64_t updates) const { return {y + updates * pitch, old + updates * pitch, pitch}; }

  [[gnu::always_inline]] void Prefetch(int64_t first_update, int64_t updates) const {
    for (int64_t at = first_update * pitch; at < (first_update + updates) * pitch; at += kCacheLine) {
      PrefetchLine(y + at);
      PrefetchLine(old + at);
    }
  }
};

// Some updates in order. Halves that are reduced in wide cells are float32 here.
struct Updates {
  const char* values;
  int64_t count;
  Upcoming later_indices;
  Upcoming later_values;
  UpcomingCells later_cells = {};

  [[gnu::always_inline]] void Prefetch(int64_t k) const {
    later_indices.Prefetch(k);
    later_values.Prefetch(k);
  }
};

// Reduces update k into cells[offsets[k]].
using ApplyLoop = void (*)(void* cells, const int64_t* offsets, const Updates& updates);

// The same down dense columns, where indices serve as offsets and need no decoding. False if an index is out of range.
struct ColumnLoops {
  bool (*one)(void* cells, const void* indices, IndexRange range, const Updates& updates);
  // For short columns, which each get `rows` of the updates, and lie `step` cells apart.
  bool (*several)(void* cells, const void* indices, IndexRange range, const Updates& updates, int64_t rows,
                  int64_t step);
};

struct CellLoops {
  ApplyLoop apply;
  ColumnLoops columns_of_int32;
  ColumnLoops columns_of_int64;
};
// Loops that overwrite can prefetch each cell. The other reducers need not, as they load it.
const CellLoops& CellLoopsFor(DataType dtype, Reduction reduction, bool prefetch_cells);

// Sets cells[offsets[k]] to `value`, for cells of `cell_bytes`.
void FillCells(void* cells, int64_t cell_bytes, const int64_t* offsets, int64_t count, const void* value);

}  // namespace aicpu::lib_impl::scatter
