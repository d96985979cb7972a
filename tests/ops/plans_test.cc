// Which strategy, team and scratch each machine's plan has. No tensor exists here, as a plan touches none.
#include "ops/invert_permutation/plan.h"
#include "ops/lin_space/plan.h"
#include "ops/repeat_interleave/plan.h"
#include "ops/sparse_reshape/plan.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

using Planner = std::function<lib_impl::BasicPlan(const lib_impl::Machine&, const lib_impl::Budget&)>;

template <typename Problem>
Planner PlannerOf(const Problem& problem) {
  return [problem](const lib_impl::Machine& machine, const lib_impl::Budget& budget) -> lib_impl::BasicPlan {
    return MakePlan(problem, machine, budget);
  };
}

// "strategy threads scratch" for budgets of 1, 2, 16 and 64 threads, with the scratch in KiB.
std::string Describe(const Planner& planner, const NamedMachine& kind) {
  std::string text;
  for (int threads : {1, 2, 16, 64}) {
    const lib_impl::BasicPlan plan = planner(*kind.machine, {threads});
    text += (text.empty() ? "" : ", ") + std::string(plan.streams ? "streamed-" : "") + plan.name + " " +
            std::to_string(plan.team.count()) + " " + std::to_string(lib_impl::CeilDiv(plan.scratch.bytes(), 1024));
  }
  return text;
}

struct PlanRow {
  const char* name;
  Planner planner;
  // For Zen, Skylake, Arm and small caches. An empty one is like Zen's.
  std::vector<std::string> plans;
};

TEST(PlanTable, EachMachineHasItsPlans) {
  using lib_impl::invert_permutation::Spread;
  using Invert = lib_impl::invert_permutation::Problem;
  using Repeat = lib_impl::repeat_interleave::Problem;
  using Reshape = lib_impl::sparse_reshape::Problem;
  using LinSpace = lib_impl::lin_space::Problem;
  // clang-format off
  const PlanRow table[] = {
    {"a small inversion", PlannerOf(Invert{1 << 16, 4, Spread::kFar}),
     {"direct 1 0, copies 2 256, copies 3 520, copies 3 520", "", "", ""}},
    {"an inversion in the last cache", PlannerOf(Invert{1 << 20, 4, Spread::kFar}),
     {"direct 1 0, copies 2 4096, windows 16 8323, windows 16 8323", "", "",
      "windows 1 4354, windows 2 4626, windows 16 8323, windows 16 8323"}},
    {"a large inversion", PlannerOf(Invert{1 << 24, 4, Spread::kFar}),
     {"windows 1 66051, windows 2 66324, windows 16 70034, windows 64 82754", "", "", ""}},
    {"a local inversion", PlannerOf(Invert{1 << 24, 8}),
     {"marked 1 16384, marked 2 16384, marked 16 16384, marked 64 16384", "", "", ""}},
    {"long slices by 4", PlannerOf(Repeat{8, 1 << 20, 1, 4}),
     {"streamed-copy 1 0, streamed-copy 2 0, streamed-copy 16 0, streamed-copy 64 0",
      "copy 1 0, copy 2 0, streamed-copy 16 0, streamed-copy 64 0",
      "copy 1 0, copy 2 0, copy 16 0, copy 64 0", ""}},
    {"columns by their counts", PlannerOf(Repeat{1 << 20, 4, 1024, 4096}),
     {"replay 1 38, replay 2 92, replay 16 736, replay 64 2944", "", "", ""}},
    {"a view with a count for each element", PlannerOf(Repeat{1 << 20, 4, 1 << 20, 1 << 22, /*dense_inputs=*/false}),
     {"broadcast 1 33, broadcast 2 81, broadcast 16 644, broadcast 64 2576", "", "",
      "broadcast 1 7, broadcast 2 29, broadcast 16 228, broadcast 64 912"}},
    {"coordinates", PlannerOf(Reshape{1 << 21, 3, 2, 8, /*vectors=*/true}),
     {"streamed-vectors 1 2, streamed-vectors 2 12, streamed-vectors 16 96, streamed-vectors 64 384",
      "vectors 1 0, vectors 2 0, streamed-vectors 16 96, streamed-vectors 64 384",
      "vectors 1 0, vectors 2 0, vectors 16 0, vectors 64 0", ""}},
    {"a long ramp", PlannerOf(LinSpace{1 << 24, DT_FLOAT, /*dense=*/true}),
     {"streamed-floats 1 0, streamed-floats 2 0, streamed-floats 16 0, streamed-floats 64 0",
      "floats 1 0, floats 2 0, streamed-floats 16 0, streamed-floats 64 0",
      "floats 1 0, floats 2 0, floats 16 0, floats 64 0", ""}},
  };
  // clang-format on
  for (const PlanRow& row : table) {
    auto expected = row.plans.begin();
    for (const NamedMachine& kind : {kZen, kSkylake, kArm, kSmall}) {
      EXPECT_EQ(Describe(row.planner, kind), expected->empty() ? row.plans[0] : *expected)
          << row.name << " on " << kind.name;
      ++expected;
    }
  }
}

}  // namespace
}  // namespace aicpu::test
