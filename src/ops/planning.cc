#include "ops/planning.h"

#include <atomic>
#include <cstring>

namespace aicpu::lib_impl {
namespace {

std::atomic<const char*> forced_strategy{nullptr};

[[gnu::cold]] void WriteForThisCall(const std::string& text) {
  const CallScope* call = CallScope::Current();
  WriteLog(LogLevel::kDebug, Text({call != nullptr ? call->name() : "", ": ", text}));
}

}  // namespace

Budget BudgetOf(const Call& call, int64_t elements, int64_t most_scratch) {
  constexpr int64_t kScratchPerThread = 1000 * 1000;
  Budget budget = call.BudgetFor(elements);
  const uint64_t allowed = most_scratch + budget.threads * kScratchPerThread;
  const uint64_t limit = call.host().scratch_limit;
  budget.scratch = static_cast<int64_t>(limit == 0 ? allowed : std::min(allowed, limit));
  return budget;
}

void ForceStrategy(const char* name) { forced_strategy = name; }
const char* ForcedStrategy() { return forced_strategy.load(std::memory_order_relaxed); }

bool Auction::Leads(const Plan& plan) {
  if (plan.scratch.taken() > limit_) {
    if (!least_scratch_ || plan.scratch.taken() < least_scratch_->taken()) least_scratch_ = plan.scratch;
    return false;
  }
  if (IsLogEnabled(LogLevel::kDebug)) {
    WriteForThisCall(Text({"candidate=", plan.name, " threads=", plan.team.count(), " scratch=", plan.scratch.bytes(),
                           " estimate=", static_cast<int64_t>(plan.time)}));
  }
  const char* const forced = ForcedStrategy();
  const double time = forced != nullptr && std::strcmp(forced, plan.name) == 0 ? -1 : plan.time;
  if (best_time_ && *best_time_ <= time) return false;
  best_time_ = time;
  return true;
}

void Auction::FailAsNoneFits() const {
  CallOptions options;
  options.scratch_limit = limit_;
  least_scratch_.value_or(ScratchLayout()).FailToFit(options);
}

void WritePlan(const Plan& plan) {
  WriteForThisCall(Text({"strategy=", plan.streams ? "streamed-" : "", plan.name, " threads=", plan.team.count(),
                         " isa=", NameOf(ActiveIsa()), " scratch=", plan.scratch.bytes()}));
}

}  // namespace aicpu::lib_impl
