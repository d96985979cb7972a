// Threads that share a tile each own some of its rows, and apply only the updates to those.
#pragma once

#include <cstdint>

#include "ops/indexed/loops/cell_loops.h"
#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// Rows are dealt to owners by a hash, so that sorted or clustered indices are shared evenly too. Neighbours stay
// together, as a core that prefetches past its own rows takes lines that another is writing.
struct Owner {
  Owner(const Problem& p, int64_t own_number, int64_t owner_count);

  // A table with an offset for each row of a list, and where those of this owner's rows go, each plus `moved`.
  struct Kept {
    const int64_t* all;
    int64_t moved;
    int64_t* own;  // it has room for all
  };
  // Keeps this owner's rows of both tables, in order, and returns how many there are. The offsets that are kept of
  // `cells` must count from the tile's first cell.
  int64_t KeepRows(const Kept& cells, const Kept& others, int64_t count, Upcoming later_indices) const;

  uint32_t number;
  uint32_t owners;
  int group_shift;  // rows stay together if their offsets differ only in so many low bits
};

}  // namespace aicpu::lib_impl::scatter
