#include "ops/repeat_interleave/routes.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

// How far some bytes of y reach into a block: over all of the runs of `slices` slices, and `rest` bytes of the next.
struct Reach {
  int64_t bytes;
  int64_t slices;
  int64_t rest;
};

Reach ReachOf(const Runs& block, int64_t most_bytes) {
  if (block.period == 1) {
    const int64_t run_bytes = block.counts[0] * block.slice_bytes;
    const int64_t bytes = std::min(most_bytes, block.slices * run_bytes);
    return {bytes, bytes / run_bytes, bytes % run_bytes};
  }
  const int64_t all_bytes = SumOfCounts(block.counts, block.slices) * block.slice_bytes;
  if (all_bytes <= most_bytes) return {all_bytes, block.slices, 0};
  Reach reach{most_bytes, 0, most_bytes};
  while (reach.rest >= block.counts[reach.slices] * block.slice_bytes) {
    reach.rest -= block.counts[reach.slices++] * block.slice_bytes;
  }
  return reach;
}

}  // namespace

void RepeatInBlocks(const Views& views, const Runs& runs, Start start, Shard shard) {
  const Plan& plan = views.plan;
  char* const x_buffer = views.scratch.At(plan.x_buffer, shard.slot);
  char* const y_buffer = views.scratch.At(plan.y_buffer, shard.slot);
  const int64_t slice_elements = runs.slice_bytes / views.width;
  int64_t slice = start.slice;
  int64_t skip = start.skip;
  for (int64_t done = shard.begin; done < shard.end;) {
    // Slices with no copies are not read.
    for (int64_t at = slice % runs.period; runs.counts[at] == 0; at = at + 1 == runs.period ? 0 : at + 1) ++slice;
    Runs block = runs;
    block.slices = std::min(plan.block_slices, runs.slices - slice);
    if (runs.period > 1) {
      const char* counts = views.counts.Read(slice, block.slices, views.scratch.At(plan.counts_buffer, shard.slot));
      block.counts = {runs.counts.width() == 4 ? DT_INT32 : DT_INT64, counts};
      block.period = block.slices;
    }
    const Reach reach = ReachOf(block, skip + std::min(shard.end - done, plan.block_y_bytes));
    block.slices = reach.slices + (reach.rest > 0 ? 1 : 0);
    block.in = views.x.Read(slice * slice_elements, block.slices * slice_elements, x_buffer);
    if (block.in == x_buffer) block.slices += kMaxOverread / runs.slice_bytes;  // the loops may read on

    const int64_t bytes = reach.bytes - skip;
    char* out = views.y.Find(done / views.width, bytes / views.width);
    if (out == nullptr) out = y_buffer;
    CopyRuns(block, {0, 0, out}, skip, out + bytes, plan.vector_loop);
    if (out == y_buffer) views.y.Store(done / views.width, bytes / views.width, out);
    done += bytes;
    slice += reach.slices;
    skip = reach.rest;
  }
}

}  // namespace aicpu::lib_impl::repeat_interleave
