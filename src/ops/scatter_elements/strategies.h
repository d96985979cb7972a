// The ways to run a scatter; plan.cc says which suits what. In each, a cell belongs to one thread, which applies the
// cell's updates in their order along the axis. So there are no races, and the bits do not depend on the threads.
#pragma once

#include "ops/scatter_elements/layout.h"

namespace aicpu::lib_impl::scatter_elements {

void PlanAndScatter(const Problem& problem);

// Dense, with at most kFew updates and cells, for which any set-up would be most of the work.
inline constexpr int64_t kFew = 32;
void ScatterFew(const Problem& problem);

// Threads take tiles: each is copied, and updated while it is still in cache. It is made in y itself, or in a buffer:
// there halves are wide, the short rows of a strip do not fight over the same cache sets, and y need not be read.
enum class Staging { kNone, kBuffered, kStreamed };
void ScatterTiles(const Problem& problem, const Tiling& tiling, Staging staging, const Team& team);
// Small planes go in groups that stay in the first-level cache.
inline constexpr int64_t kSmallTileBytes = 16 * kKiB;
inline constexpr int64_t kLongRowBytes = kLongRunBytes;

inline int64_t TileBytes(const Problem& problem, const Tiling& tiling) {
  return (tiling.strips() ? problem.length : 1) * tiling.Width(tiling.steps()) * problem.cell_bytes();
}

// Dense. If every row of indices holds one value, whole rows are combined in vectors, and threads own rows of y.
// Otherwise returns false, with the inputs unchanged.
inline constexpr int64_t kLeastRowColumns = 8;
bool ScatterRows(const Problem& problem, const Team& team);

// Sorts the updates by the cache-sized window of y that they land in; then threads take windows. Each thread sorts
// `share` rows at a time.
void ScatterByWindows(const Problem& problem, const Layout& layout, int64_t share, const Team& team);
// The team and the share that the call's scratch memory allows. `rows` is 0 if it allows no sorting.
struct Sorting {
  Team team;
  int64_t rows;
};
Sorting PlanSorting(const Problem& problem, const Team& team);

// Copies all the data, then threads take tiles of y itself.
void ScatterDirectly(const Problem& problem, const Tiling& tiling, const Team& team);

}  // namespace aicpu::lib_impl::scatter_elements
