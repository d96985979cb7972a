// Takes a call from its problem to the loop of the cheapest strategy. planning.h says how strategies are priced.
#pragma once

#include "ops/planning.h"

namespace aicpu::lib_impl {

// What a strategy runs with, besides its problem.
struct Workspace {
  const Machine& machine;
  const Scratch& scratch;
};

// All the strategies of one op. `Plain` is its definition, which takes any problem and has a static Run(problem). The
// others have Run(problem, workspace). A problem's size() is the number of elements in its largest tensor.
template <typename Plain, typename... Others>
class StrategySet {
 public:
  template <typename Problem>
  static auto Run(const Call& call, const Problem& problem) {
    if (!IsTooSmallToPlan(problem.size(), Plain::kMostUnplanned)) return PlanAndRun(call, problem);
    LogUnplanned(Plain::kName);
    return Plain::Run(problem);
  }

  template <typename Problem>
  static auto Choose(const Problem& problem, const Machine& machine, const Budget& budget) {
    return Cheapest<Plain, Others...>(problem, machine, budget);
  }

  template <typename Problem>
  static int64_t ScratchFor(const Call& call, const Problem& problem) {
    if (IsTooSmallToPlan(problem.size(), Plain::kMostUnplanned)) return 0;
    return PlanOf(ChooseFor(call, problem)).scratch.taken();
  }

 private:
  template <typename Problem>
  static auto ChooseFor(const Call& call, const Problem& problem) {
    const int64_t twice_the_output = 2 * std::min(call.output(0).bytes, INT64_MAX / 4);
    return Choose(problem, call.machine(), BudgetOf(call, problem.size(), twice_the_output));
  }

  // Not inlined, so that a small call does not set up its large frame.
  template <typename Problem>
  [[gnu::noinline]] static auto PlanAndRun(const Call& call, const Problem& problem) {
    const auto chosen = ChooseFor(call, problem);
    LogPlan(PlanOf(chosen));
    const Scratch scratch(PlanOf(chosen).scratch, call.host());
    const auto run = [&](const auto& strategy) {
      if constexpr (std::is_same_v<decltype(strategy), const Plain&>) {
        return Plain::Run(problem);
      } else {
        return strategy.Run(problem, Workspace{call.machine(), scratch});
      }
    };
    return std::visit(run, chosen);
  }
};

// The `bound` of an op none of whose strategies takes scratch.
inline int64_t NoScratch(const Call& /*call*/) { return 0; }

}  // namespace aicpu::lib_impl
