#pragma once

#include "ops/partition.h"
#include "ops/planning.h"
#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {

// See strategies.h.
enum class Strategy { kTiles, kWindows, kSorted, kCopies };

struct Plan : BasicPlan {
  Strategy strategy = Strategy::kTiles;
  // All of data is copied to y first, by `copiers`, and y is then updated in place.
  bool copy_first = false;
  Team copiers;
  bool by_rows = false;         // a row of updates is combined at once
  bool prefetch_cells = false;  // each cell is prefetched ahead of its store

  int64_t tile_planes = 1;
  int64_t tile_columns = 1;
  int64_t owners = 1;  // how many threads deal out the rows of one tile
  // Each owner reads one index of every row. So the scan of dense rows packs those side by side.
  bool packs_indices = false;
  Region packed_indices;
  // A tile is made in a buffer, and not in y itself. There halves are wide, the short rows of a strip do not fight over
  // the same cache sets, and y need not be read.
  bool staged = false;
  Region cells;
  Region counts;

  // The walker's buffers, for so many updates.
  int64_t block = 0;
  Region buffers;
  // Rows of updates with gaps may be packed in here first, a piece of this size at a time.
  Region updates;
  int64_t update_rows = 0;
  int64_t update_columns = 0;

  PartitionPlan partition;
  int64_t writer_rows = 0;  // how many a thread sorts by window at a time

  bool shared_planes = false;  // the team shares each sorted plane, rather than taking planes
  Region entries;
  int64_t batch_rows = 0;  // how many rows of y are finished together
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

// The team that copies so many bytes.
inline Team TeamToCopy(int64_t bytes, const Budget& budget) { return budget.Take(bytes / (kBytesPerThread / 2)); }

}  // namespace aicpu::lib_impl::scatter_elements
