// The loops of runs.h are for dense tensors. Views reach them, or go round them, by these two routes.
#pragma once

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
  bool dense_output;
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

}  // namespace aicpu::lib_impl::repeat_interleave
