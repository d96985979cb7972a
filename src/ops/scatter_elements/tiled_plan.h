// What the strategies that hand out tiles share.
#pragma once

#include "ops/indexed/walker.h"
#include "ops/planning.h"
#include "ops/scatter_elements/estimates.h"

namespace aicpu::lib_impl::scatter {

struct TiledPlan : Plan {
  // Plans and prices tiles of this size that are each copied from data and then updated. If `must_stage` is false, a
  // tile is still staged where it has to be, or where streaming it out is cheaper.
  void PlanTiles(const Estimates& estimates, const Machine& machine, const Budget& budget, TileSize tile_size,
                 bool must_stage);

  bool Run(const Job& job) const { return Run(job, job.p.in_place ? kY : kData); }
  bool Run(const Job& job, Tensor old_values) const;

  TileSize size;
  Walk walk;
  // A tile is made in a buffer, and not in y itself. There the short rows of a strip do not fight over the same cache
  // sets, and y need not be read.
  bool staged = false;
  // A tile's worth of each, for each thread.
  Region elements;
  Region wide_cells;
  Region counts;
};

// Threads that update shorter runs of y side by side share too many of their cache lines.
inline constexpr int64_t kLeastSharedBytes = 8 * kCacheLine;

// How many planes a tile must take together, as their rows are short and lie side by side.
inline int64_t PlanesThatShareLines(const Problem& p) {
  return std::min(p.InterleavedPlanes(), CeilDiv(kLeastSharedBytes, p.columns.size * p.width));
}

// The hardware follows updates that move on to the next plane within fewer bytes.
inline constexpr int64_t kLeastPrefetchedPlane = 16 * kCacheLine;

// A walk's `planes_ahead`, for a strategy that loads each tile whole or else touches only the cells that it updates.
int64_t PlanesAhead(const Estimates& estimates, const Machine& machine, TileSize size, bool loads_tiles);

// The position of the first of some sorted indices that is `row` or more, or else their count.
int64_t FirstIndexFrom(int64_t row, Indices indices, int64_t count);

// Keeps the quicker of two plans, or the one that fits the budget.
template <typename Strategy>
void KeepBetter(std::optional<Strategy>& best, const Strategy& other, const Budget& budget) {
  const auto rank = [&](const Plan& plan) {
    return std::pair(std::max(plan.scratch.taken(), budget.scratch), plan.time);
  };
  if (!best || rank(other) < rank(*best)) best = other;
}

// The team that copies all of data to y before the updates begin, and how long that takes.
Team CopiersFor(const Estimates& estimates, const Machine& machine, const Budget& budget);
double CopyingTime(const Estimates& estimates, const Machine& machine, const Team& copiers);
void CopyData(const Job& job, const Team& copiers);

}  // namespace aicpu::lib_impl::scatter
