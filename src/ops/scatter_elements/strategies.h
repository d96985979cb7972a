// The ways to run a scatter; plan.cc says which suits what. In each, a cell belongs to one thread, which applies the
// cell's updates in their order along the axis. So there are no races, and the bits do not depend on the threads.
#pragma once

#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {

void PlanAndScatter(const Problem& problem);

// Dense, with at most kFew updates and cells, for which any set-up would be most of the work.
inline constexpr int64_t kFew = 32;
void ScatterFew(const Problem& problem);

// Dense. Threads take whole planes: each is copied, and updated while it is still in cache.
void ScatterPlanes(const Problem& problem, const Workers& team);

// Dense. Threads take strips of columns: each is copied, and updated while it is still in cache.
inline constexpr int64_t kLongRowBytes =
    2 * kKiB;  // from here the hardware prefetches a strip's rows, and they spread over the cache
struct Strips {
  int64_t columns;  // 0 if strips do not pay
  bool packed;      // into a tile, so that short rows do not fight over the same cache sets
};
void ScatterStrips(const Problem& problem, Strips strips, const Workers& team);

// Dense. If every row of indices holds one value, whole rows are combined in vectors, and threads own rows of y.
// Otherwise returns false, with the inputs unchanged.
bool ScatterRows(const Problem& problem, const Workers& team);

// Dense. Sorts the updates by the cache-sized window of y that they land in; then threads take windows.
// Returns false, having done nothing, if that needs more scratch memory than the call may take.
bool ScatterByWindows(const Problem& problem, const Workers& team);

// Threads that update narrower strips of y itself share too many of their cache lines.
inline constexpr int64_t kLeastSharedStripBytes = 8 * kCacheLine;

// Dense. Copies the data, then threads take strips of `columns` columns of y itself.
void ScatterDirectly(const Problem& problem, int64_t columns, const Workers& team);

// Any problem, dense or not. Copies the data, then threads split one dim off the axis.
void ScatterRagged(const Problem& problem, const Workers& team);

}  // namespace aicpu::lib_impl::scatter_elements
