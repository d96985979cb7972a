#include "ops/repeat_interleave/plan.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

constexpr int64_t kMaxUnstreamedSlice = 256;  // streaming one costs a call

struct NamedLoop {
  const char* name;
  VectorLoop loop;
};

NamedLoop ChooseLoop(const Problem& p, const Machine& machine) {
  if (p.slice_bytes > kMaxStampedSlice) return {"copy", nullptr};
  if (p.slice_bytes > kLoadedBytes || machine.isa == Isa::kBaseline) return {"stamp", StampRuns};
  if (p.period == 1 && p.copies_per_period * p.slice_bytes <= kMaxShuffledRun) return {"shuffle", ShuffleRuns};
  return {"broadcast", BroadcastRuns};
}

// A recording takes about as long as a period's runs do one by one, so a few periods repay it.
bool WorthReplaying(const Problem& p) {
  constexpr int64_t kLeastSlices = 256;
  constexpr int64_t kMaxMeanRun = 40;                   // bytes; a longer run is written faster from a register
  const int64_t least_periods = 3 + p.slice_bytes / 4;  // the fewer slices a load holds, the less a replay saves
  return p.period > 1 && p.periods() >= least_periods && p.slices >= kLeastSlices &&
         p.y_bytes() / p.slices <= kMaxMeanRun;
}

// Each shard makes its own recordings, so it should have either many periods, or copies that no other has.
void PlanReplay(const Problem& p, Plan& plan) {
  constexpr int64_t kPeriodsPerShard = 64;
  const int threads = plan.team.count();
  const int64_t copies_per_shard = kMaxReplayedOutput / p.slice_bytes;
  plan.route = Route::kReplay;
  plan.cuts_periods = p.copies_per_period / (copies_per_shard / kPeriodsPerShard) > p.periods();
  plan.grain = plan.cuts_periods ? std::min(copies_per_shard, CeilDiv(p.copies_per_period, threads))
                                 : std::min(kPeriodsPerShard, CeilDiv(p.periods(), threads));
  plan.recording = plan.scratch.Add(kRecordingBytes, threads);
  plan.x_buffer = plan.scratch.Add(kMaxReplayedInput, threads);
  if (!p.dense_output) plan.y_buffer = plan.scratch.Add(kMaxReplayedOutput, threads);
}

void PlanBuffers(const Problem& p, const Machine& machine, const Budget& budget, Plan& plan) {
  constexpr int64_t kLeastBlockSlices = 4;
  constexpr int64_t kMostCounts = 2 * kKiB;
  const int threads = plan.team.count();
  const int64_t most_bytes = budget.Shrunk(machine.caches.first_level / 2, kCacheLine);
  plan.buffer_bytes = std::min(most_bytes, std::max(p.x_bytes(), p.y_bytes()));
  plan.route = p.slice_bytes * kLeastBlockSlices > most_bytes ? Route::kChunks : Route::kBlocks;
  plan.x_buffer = plan.scratch.Add(plan.buffer_bytes + kMaxOverread, threads);  // the loops read past a slice
  if (plan.route == Route::kChunks) return;
  plan.block_slices = std::min({plan.buffer_bytes / p.slice_bytes, p.slices, p.period > 1 ? kMostCounts : INT64_MAX});
  if (p.period > 1) plan.counts_buffer = plan.scratch.Add(plan.block_slices * int64_t{sizeof(int64_t)}, threads);
  plan.block_y_bytes = p.dense_output ? INT64_MAX : std::min(2 * most_bytes, p.y_bytes());
  if (!p.dense_output) plan.y_buffer = plan.scratch.Add(plan.block_y_bytes, threads);
}

}  // namespace

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  auto [name, loop] = ChooseLoop(p, machine);
  const bool replays = loop == BroadcastRuns && !budget.thrifty() && WorthReplaying(p);
  const int64_t y_bytes = p.y_bytes();
  Plan plan;
  // A run with a count of its own takes as long as half a cache line does to write, even if it is empty.
  const int64_t runs = replays ? p.period : p.period > 1 ? p.slices : 0;
  plan.team = budget.Take((std::min(p.x_bytes(), y_bytes) + y_bytes) / kBytesPerThread +
                          runs / (2 * kBytesPerThread / kCacheLine));
  if (p.dense_output && (p.slice_bytes > kMaxUnstreamedSlice || loop == ShuffleRuns))
    plan.streaming = {machine, plan.team, p.x_bytes(), y_bytes};
  if (plan.streaming.any() && loop == StampRuns) {
    name = "copy";
    loop = nullptr;
  }
  plan.vector_loop = loop;
  // The source is mostly cached, so prefetching pays only for a far output, and where memcpy's stores are slow.
  plan.prefetch = loop == nullptr && y_bytes > machine.caches.own && machine.memcpy_is_slow;
  if (replays) {
    PlanReplay(p, plan);
  } else if (!p.dense()) {
    PlanBuffers(p, machine, budget, plan);
  }
  plan.name = replays ? "replay" : plan.route == Route::kChunks ? "chunks" : name;
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::repeat_interleave
