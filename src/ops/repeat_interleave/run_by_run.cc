// Plans and runs the strategies that write one run after another, whatever their loop.
#include "ops/repeat_interleave/strategies.h"
#include "simd/elements.h"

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

// The counts as a view that has one for each slice.
Elements CountOfEachSlice(const Problem& p, const Machine& machine) {
  const Shape dims{p.periods(), p.period};
  const Shape strides{0, p.repeats.step()};
  Operand counts = p.repeats;
  counts.dims = dims.dims();
  counts.strides = strides.dims();
  return {counts, machine};
}

}  // namespace

ByBytes::ByBytes(const Problem& p, const Machine& machine, const Budget& budget, double steps, bool can_stream) {
  constexpr double kSetUpSteps = 600;  // these include the edges of a shard, which vector loops leave
  const int64_t bytes = std::min(p.x.bytes, p.y.bytes) + p.y.bytes;
  const double loop_time = (kSetUpSteps + steps + p.StepsForViews()) * machine.costs.step;
  team = TeamFor(loop_time + machine.PassTime(bytes, bytes), machine, budget);
  if (can_stream && p.y.dense()) streaming = {machine, team, p.x.bytes, p.y.bytes};
  streams = streaming.any();
  const int64_t streamed = streaming.streamed_bytes();
  const double memory_time =
      machine.PassTime(bytes - streamed, bytes - streamed) + streamed * machine.costs.streamed_byte;
  time = TimeOf(loop_time + memory_time, team, machine);
  // Under a tight limit the buffers shrink until all of them fit on the stack.
  const int64_t allowed = std::max(budget.scratch, kStackScratch) / 8;
  buffer_bytes = RoundDown(std::min(machine.caches.first_level / 2, allowed), kCacheLine);
}

RunByRun::RunByRun(const Problem& p, const Machine& machine, const Budget& budget, VectorLoop loop, double steps,
                   bool can_stream)
    : ByBytes(p, machine, budget, steps, can_stream), loop_(loop) {
  if (p.dense()) return;
  const int64_t most_counts = p.period > 1 ? buffer_bytes / int64_t{sizeof(int64_t)} : INT64_MAX;
  block_slices_ = std::max<int64_t>(std::min({buffer_bytes / p.slice_bytes, p.slices, most_counts}), 1);
  x_buffer_ = scratch.Add(block_slices_ * p.slice_bytes + kMaxOverread, team.count());
  if (p.period > 1) counts_buffer_ = scratch.Add(block_slices_ * int64_t{sizeof(int64_t)}, team.count());
  if (p.y.dense()) return;
  block_y_bytes_ = std::min(2 * buffer_bytes, p.y.bytes);
  y_buffer_ = scratch.Add(block_y_bytes_, team.count());
}

void RunByRun::Run(const Problem& p, const Workspace& workspace) const {
  // Counts that vary mostly stay within twice their mean.
  const int64_t usual_count = p.period == 1 ? p.copies_per_period : (2 * p.copies_per_period + p.period / 2) / p.period;
  streaming.For(team, p.y.bytes, kGrain, [&](Shard shard, bool stream) {
    const Runs runs{p.x.as<char>(), p.slices, p.slice_bytes, p.counts(), p.period, usual_count, stream};
    if (!p.dense()) return RunInBlocks(p, workspace, runs, shard);
    const auto [slice, position, skip] = p.Locate(shard.begin);
    CopyRuns(runs, {slice, position, p.y.as<char>() + shard.begin}, skip, p.y.as<char>() + shard.end, loop_);
  });
}

void RunByRun::RunInBlocks(const Problem& p, const Workspace& workspace, const Runs& runs, Shard shard) const {
  const Elements x(p.x, workspace.machine);
  const Elements y(p.y, workspace.machine);
  const Elements counts = CountOfEachSlice(p, workspace.machine);
  char* const x_buffer = workspace.scratch.At(x_buffer_, shard.slot);
  char* const counts_buffer = workspace.scratch.At(counts_buffer_, shard.slot);
  char* const y_buffer = workspace.scratch.At(y_buffer_, shard.slot);
  const Start start = p.Locate(shard.begin);
  int64_t slice = start.slice;
  int64_t skip = start.skip;
  for (int64_t done = shard.begin; done < shard.end;) {
    // Slices with no copies are not read.
    for (int64_t at = slice % runs.period; runs.counts[at] == 0; at = at + 1 == runs.period ? 0 : at + 1) ++slice;
    Runs block = runs;
    block.slices = std::min(block_slices_, runs.slices - slice);
    if (runs.period > 1) {
      block.counts = {p.repeats.dtype, counts.Read(slice, block.slices, counts_buffer)};
      block.period = block.slices;
    }
    const Reach reach = ReachOf(block, skip + std::min(shard.end - done, block_y_bytes_));
    block.slices = reach.slices + (reach.rest > 0 ? 1 : 0);
    block.in = x.ReadBytes(slice * p.slice_bytes, block.slices * p.slice_bytes, x_buffer);
    if (block.in == x_buffer) block.slices += kMaxOverread / runs.slice_bytes;  // the loops may read on

    const int64_t bytes = reach.bytes - skip;
    char* out = y.FindBytes(done, bytes);
    if (out == nullptr) out = y_buffer;
    CopyRuns(block, {0, 0, out}, skip, out + bytes, loop_);
    if (out == y_buffer) y.StoreBytes(done, bytes, out);
    done += bytes;
    slice += reach.slices;
    skip = reach.rest;
  }
}

}  // namespace aicpu::lib_impl::repeat_interleave
