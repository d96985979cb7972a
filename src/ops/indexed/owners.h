// Threads that share a tile each own some of its rows, and apply only the updates to those.
#pragma once

#include <cstdint>

#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// Rows are dealt to owners by a hash, so that sorted or clustered indices are shared evenly too. Neighbours stay
// together, as a core that prefetches past its own rows takes lines that another is writing.
struct Owner {
  Owner(const Problem& p, int64_t own_number, int64_t owner_count);

  // Writes the positions of this owner's rows in a list, in order, and returns how many there are. Row k starts at the
  // cell first_cell + cells[k].
  int64_t FindRows(int64_t first_cell, const int64_t* cells, int64_t count, uint16_t* positions) const;

  uint32_t number;
  uint32_t owners;
  int group_shift;  // rows stay together if their offsets differ only in so many low bits
};

}  // namespace aicpu::lib_impl::scatter
