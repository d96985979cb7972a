// The loops of runs.h are for dense tensors. Views reach them, or go round them, by these routes.
#pragma once

#include "ops/repeat_interleave/counts.h"
#include "ops/repeat_interleave/plan.h"
#include "simd/elements.h"

namespace aicpu::lib_impl::repeat_interleave {

struct Views {
  const Plan& plan;
  const Scratch& scratch;
  Elements x;
  Elements counts;  // one for each slice of x
  Elements y;
  int64_t width;
};

// Where a shard of y's bytes begins: `skip` bytes into the run of this slice.
struct Start {
  int64_t slice;
  int64_t position;  // slice % period
  int64_t skip;
};

// Short slices: loads a block of them and of their counts, which makes a small dense problem.
void RepeatInBlocks(const Views& views, const Runs& runs, Start start, Shard shard);

// Long slices: loads a chunk of one, and writes it to each of its copies.
void RepeatInChunks(const Views& views, const Runs& runs, Start start, Shard shard);

// Slices that fit a shuffle, with counts that vary but come round again, dense or not: works out the shuffles for a
// piece of one period, and replays them on the others. The shard counts periods, or the copies in one.
void RepeatByReplay(const Views& views, const Problem& problem, Indices counts, const CountTotals& totals, Shard shard);

}  // namespace aicpu::lib_impl::repeat_interleave
