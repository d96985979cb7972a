#include "ops/repeat_interleave/plan.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

struct NamedLoop {
  const char* name;
  VectorLoop loop;
};

NamedLoop ChooseLoop(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.slice_bytes > kMaxStampedSlice) return {"copy", nullptr};
  if (p.slice_bytes > kMaxBroadcastSlice || machine.isa == Isa::kBaseline) return {"stamp", StampRuns};
  if (p.slice_bytes <= kMaxShuffledSlice) {
    if (p.period == 1 && p.copies_per_period <= kMaxShuffledCount) return {"shuffle", ShuffleRuns};
    // A view's blocks are too short to repay a recording.
    if (p.period > 1 && p.dense() && !budget.thrifty() && p.slices / p.period >= kLeastReplays &&
        p.period * p.slice_bytes <= kMaxReplayedInput && p.copies_per_period * p.slice_bytes <= kMaxReplayedOutput) {
      return {"replay", ReplayRuns};
    }
  }
  return {"broadcast", BroadcastRuns};
}

void PlanBuffers(const Problem& p, const Machine& machine, const Budget& budget, Plan& plan) {
  constexpr int64_t kLeastBlockSlices = 4;
  constexpr int64_t kMostCounts = 2 * kKiB;
  const int threads = plan.team.count();
  const int64_t most_bytes = budget.Shrunk(machine.caches.first_level / 2, kCacheLine);
  plan.buffer_bytes = std::min(most_bytes, std::max(p.x_bytes(), p.y_bytes()));
  plan.route = p.slice_bytes * kLeastBlockSlices > most_bytes ? Route::kChunks : Route::kBlocks;
  plan.x_buffer = plan.scratch.Add(plan.buffer_bytes + kMaxStampedSlice, threads);  // the loops read past a slice
  if (plan.route == Route::kChunks) return;
  plan.block_slices = std::min({plan.buffer_bytes / p.slice_bytes, p.slices, p.period > 1 ? kMostCounts : INT64_MAX});
  if (p.period > 1) plan.counts_buffer = plan.scratch.Add(plan.block_slices * int64_t{sizeof(int64_t)}, threads);
  if (!p.dense_output) plan.y_buffer = plan.scratch.Add(plan.buffer_bytes, threads);
}

}  // namespace

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  const auto [name, loop] = ChooseLoop(p, machine, budget);
  const int64_t y_bytes = p.y_bytes();
  Plan plan;
  plan.vector_loop = loop;
  // A run with a count of its own takes as long as half a cache line does to write, even if it is empty.
  const int64_t runs = p.period > 1 && loop != ReplayRuns ? p.slices : 0;
  plan.team = budget.Take((std::min(p.x_bytes(), y_bytes) + y_bytes) / kBytesPerThread +
                          runs / (2 * kBytesPerThread / kCacheLine));
  if (p.dense_output && (loop == nullptr || loop == ShuffleRuns))
    plan.streaming = {machine, plan.team, p.x_bytes(), y_bytes};
  // The source is mostly cached, so fetching pays only for a far output, and where memcpy's stores are slow.
  plan.fetch = loop == nullptr && y_bytes > machine.caches.own && machine.memcpy_is_slow;
  if (loop == ReplayRuns) {
    plan.grain = std::max(plan.grain, kLeastReplays * p.copies_per_period * p.slice_bytes);
    plan.recording = plan.scratch.Add(kRecordingBytes, plan.team.count());
  }
  if (!p.dense()) PlanBuffers(p, machine, budget, plan);
  plan.name = plan.route == Route::kChunks ? "chunks" : name;
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::repeat_interleave
