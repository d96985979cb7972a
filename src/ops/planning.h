// What the planners of all ops share.
//
// Each op has a Problem, which holds its sizes and the facts sampled from its values, and a pure function
//   Plan MakePlan(const Problem&, const Machine&, const Budget&)
// that touches no tensor, runs nothing and allocates nothing. A plan names its strategy, team and scratch. While
// that scratch is over the host's limit, the op plans again with a tighter Budget.
#pragma once

#include "aicpu/logging.h"
#include "core/call.h"
#include "core/loop_nest.h"
#include "core/scratch.h"
#include "simd/indices.h"

namespace aicpu::lib_impl {

// Handing work to another thread costs a few microseconds. A thread is worth that for about 10 microseconds of work, in
// which a core moves this much through its cache.
inline constexpr int64_t kBytesPerThread = 256 * kKiB;

// What the plans of all ops have.
struct BasicPlan {
  const char* name = nullptr;
  Team team = {};
  ScratchLayout scratch = {};
  bool streams = false;  // some of its stores bypass the cache
};

template <typename Problem>
auto PlanWithinLimit(const Problem& problem, const Call& call, Budget budget) {
  auto plan = MakePlan(problem, call.machine(), budget);
  while (!plan.scratch.Fits(call.host())) {
    if (!budget.Tighten()) plan.scratch.FailToFit(call.host());
    plan = MakePlan(problem, call.machine(), budget);
  }
  return plan;
}

// Tells a debug log how the call runs. The tests read this to see that they reach every strategy.
[[gnu::cold]] void WritePlan(const BasicPlan& plan);
inline void LogPlan(const BasicPlan& plan) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan(plan);
}
// For a call that is too small to be worth a plan.
inline void LogUnplanned(const char* strategy) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan({strategy});
}

// For a tensor of an index dtype that is dense or has rank 1.
inline Indices IndicesOf(const Operand& tensor) { return {tensor.dtype, tensor.data, tensor.step()}; }

inline constexpr int64_t kNearBytes = 16 * kKiB;  // within the first-level cache

// Whether LandsNearby depends on the indices. If not, it is true.
inline bool MayLandFar(int64_t count, int64_t length, int64_t cell_bytes) {
  constexpr int64_t kLeastCount = 54;  // to take the samples from
  return count >= kLeastCount && length * cell_bytes > kNearBytes;
}

// Whether, by a few samples, the `count` values of index_at(i) pick, of `length` cells, some that are in cache
// together. One index more means `cell_bytes` further on.
template <typename IndexAt>
bool LandsNearby(int64_t count, int64_t length, int64_t cell_bytes, const IndexAt& index_at) {
  constexpr int64_t kSamples = 16;
  // Far enough that a transposition does not look local, and a multiple of no usual stride.
  constexpr int64_t kGap = 37;
  if (!MayLandFar(count, length, cell_bytes)) return true;
  const uint64_t reach = kNearBytes / cell_bytes + 2 * kGap;
  int64_t near = 0;
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const int64_t at = (count - kGap) / kSamples * sample;
    const uint64_t distance = static_cast<uint64_t>(index_at(at + kGap)) - index_at(at);
    near += distance + reach <= 2 * reach ? 1 : 0;
  }
  return near >= kSamples * 3 / 4;
}

}  // namespace aicpu::lib_impl
