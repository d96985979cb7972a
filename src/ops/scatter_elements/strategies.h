// The ways to run a scatter; plan.cc says which suits what. In each, a cell belongs to one thread, which applies the
// cell's updates in their order along the axis. So there are no races, and the bits do not depend on the threads.
// Each returns false if an index is out of range.
#pragma once

#include "ops/scatter_elements/plan.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter_elements {

struct Job {
  const Problem& p;
  const Plan& plan;
  const Machine& machine;
  const Scratch& scratch;
  const Views& views;

  char* At(Tensor tensor, const Steps& at) const {
    return views[tensor].as<char>() + at[tensor] * (tensor == kIndices ? index_width : p.width);
  }

  // The tensor that holds the cells' old values.
  const Tensor source = p.in_place || plan.copy_first ? kY : kData;
  const int64_t index_width = InfoOf(p.index_type).width;
  // From elements to cells, and back.
  const Mover load = p.widened() ? Mover::Widening(p.dtype) : Mover::Copying(p.width, machine);
  const Mover store = p.widened() ? Mover::Narrowing(p.dtype) : load;
};

// Threads take tiles: each is loaded, and updated while it is still in cache. Planned as `direct` or `rows`, the tiles
// are parts of y itself, to which all the data was copied first.
bool ScatterTiles(const Job& job);

// Sorts a plane's updates by the cache-sized window of y that they land in; then threads take windows.
bool ScatterByWindows(const Job& job);

// Sorts a plane's updates by row, and finishes one row of y at a time. So cells that accumulate need no memory, and
// those that get no update no time.
bool ScatterSorted(const Job& job);
inline constexpr int64_t kSortBytesPerRow = 2 * sizeof(uint64_t);
int64_t SortBytes(int64_t rows);

}  // namespace aicpu::lib_impl::scatter_elements
