// How an op chooses among its strategies.
//
// An op describes a call as a Problem: its sizes, and the facts sampled from its values. Each strategy is a struct that
// derives from Plan, adds its own parameters, and has
//
//   static constexpr const char* kName = "...";
//   static std::optional<Strategy> Propose(const Problem&, const Machine&, const Budget&);
//   ... Run(...) const;
//
// Propose touches no tensor and allocates nothing. It gives nothing if the strategy cannot run the problem, and
// otherwise its parameters and what they will cost. Cheapest() takes the quickest proposal whose scratch fits.
#pragma once

#include <optional>
#include <variant>

#include "aicpu/logging.h"
#include "core/call.h"
#include "core/loop_nest.h"
#include "core/scratch.h"
#include "simd/indices.h"

namespace aicpu::lib_impl {

// What every strategy's proposal has.
struct Plan {
  double time = 0;  // estimated, in nanoseconds
  Team team = {};
  ScratchLayout scratch = {};
  bool streams = false;        // some of its stores bypass the cache
  const char* name = nullptr;  // the strategy's kName, which Cheapest() fills in
};

// What a call on so many elements may use. Its scratch is within the host's limit, and within `most_scratch` plus a
// little for each thread. For most ops, `most_scratch` is twice the output.
Budget BudgetOf(const Call& call, int64_t elements, int64_t most_scratch);

// The team for work that would take one thread so many nanoseconds. Each thread gets enough to repay waking it.
inline Team TeamFor(double work, const Machine& machine, const Budget& budget) {
  constexpr double kMostThreads = 1e9;  // keeps the conversion in range
  return budget.Take(static_cast<int64_t>(std::min(work / (4 * machine.costs.wake_thread), kMostThreads)));
}

// How long a team takes over that work, if it comes in so many equal units that cannot be split.
inline double TimeOf(double work, const Team& team, const Machine& machine, int64_t units = int64_t{1} << 40) {
  if (team.count() == 1 || units <= 1) return work;
  const auto busiest = static_cast<double>(CeilDiv(units, team.count()));
  return machine.costs.wake_thread + work * busiest / static_cast<double>(units);
}

// For tests and benchmarks: later calls take the strategy of this name wherever it makes a proposal that fits. The name
// is borrowed, and null ends the forcing.
void ForceStrategy(const char* name);
const char* ForcedStrategy();

// Whether a call on so many elements goes straight to its op's plain loop, as planning would take longer than the call.
inline bool IsTooSmallToPlan(int64_t elements, int64_t most = 64) {
  return elements <= most && ForcedStrategy() == nullptr;
}

// Compares the proposals for one call, and tells the debug log of each.
class Auction {
 public:
  explicit Auction(const Budget& budget) : limit_(budget.scratch) {}

  // Whether this proposal fits, and beats all those before it.
  bool Leads(const Plan& plan);
  // Ends the call, for want of memory.
  [[noreturn]] void FailAsNoneFits() const;

 private:
  int64_t limit_;
  std::optional<double> best_time_;
  std::optional<ScratchLayout> least_scratch_;  // of those that did not fit
};

// Scratch grows with the threads, so a strategy that takes too much is asked again with half as many.
template <typename Strategy, typename Problem>
std::optional<Strategy> ProposeToFit(const Problem& problem, const Machine& machine, Budget budget) {
  std::optional<Strategy> plan = Strategy::Propose(problem, machine, budget);
  while (plan && plan->scratch.taken() > budget.scratch && plan->team.count() > 1) {
    budget.threads = std::min(budget.threads, plan->team.count()) / 2;
    plan = Strategy::Propose(problem, machine, budget);
  }
  if (plan) plan->name = Strategy::kName;
  return plan;
}

// One of the strategies must make a proposal for every problem.
template <typename... Strategies, typename Problem>
std::variant<Strategies...> Cheapest(const Problem& problem, const Machine& machine, const Budget& budget) {
  Auction auction(budget);
  std::optional<std::variant<Strategies...>> best;
  const auto consider = [&](const auto& plan) {
    if (plan && auction.Leads(*plan)) best.emplace(*plan);
  };
  (consider(ProposeToFit<Strategies>(problem, machine, budget)), ...);
  if (!best) auction.FailAsNoneFits();
  return *best;
}

template <typename... Strategies>
const Plan& PlanOf(const std::variant<Strategies...>& chosen) {
  return std::visit([](const Plan& plan) -> const Plan& { return plan; }, chosen);
}

// Tells the debug log how the call runs.
[[gnu::cold]] void WritePlan(const Plan& plan);
inline void LogPlan(const Plan& plan) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan(plan);
}

// For a call that is too small to be worth a plan.
inline void LogUnplanned(const char* strategy) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan({0, {}, {}, false, strategy});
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
