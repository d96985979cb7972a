// Threads that share a tile each own some of its rows, and apply only the updates to those.
#pragma once

#include <cstdint>

#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// Rows are dealt to owners by a hash, so that sorted or clustered indices are shared evenly too. Neighbours stay
// together, as a core that prefetches past its own rows takes lines that another is writing.
struct Owner {
  Owner(const Problem& p, int64_t own_number, int64_t owner_count);

  uint32_t number;
  uint32_t owners;
  int group_shift;  // rows stay together if their offsets differ only in so many low bits
};

// Update k has its row of cells at first_target + targets[k], and its own row at first_source + sources[k].
struct RowList {
  int64_t first_target;
  const int64_t* targets;
  int64_t first_source;
  const int64_t* sources;
  int64_t count;
};

// Writes where the owner's updates have their two rows, in order. Returns how many there are.
int64_t KeepOwnRows(const Owner& owner, const RowList& rows, int64_t* own_targets, int64_t* own_sources);

}  // namespace aicpu::lib_impl::scatter
