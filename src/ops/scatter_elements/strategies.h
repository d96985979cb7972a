// The ways to run a scatter; plan.cc says which suits what. In each but the last, a cell belongs to one thread, which
// applies the cell's updates in their order along the axis. So there are no races, and the bits do not depend on the
// threads. Each returns false if an index is out of range.
#pragma once

#include "ops/scatter_elements/job.h"

namespace aicpu::lib_impl::scatter_elements {

// Threads take tiles: each is loaded, and updated while it is still in cache. Planned as `direct` or `rows`, the tiles
// are parts of y itself, to which all the data was copied first.
bool ScatterTiles(const Job& job);

// Sorts a plane's updates by the cache-sized window of y that they land in; then threads take windows.
bool ScatterByWindows(const Job& job);

// Sorts a plane's updates by row, and finishes a few rows of y at a time. So cells that accumulate need no memory, and
// those that get no update no time.
bool ScatterSorted(const Job& job);

// Each thread reduces a run of the rows into a copy of the plane, and the copies are merged in order. So it is for the
// reductions that are exact.
bool ScatterToCopies(const Job& job);

}  // namespace aicpu::lib_impl::scatter_elements
