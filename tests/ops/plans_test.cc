// Which strategy, team and scratch each machine's plan has. No tensor exists here, as a plan touches none.
#include "ops/invert_permutation/plan.h"
#include "ops/lin_space/plan.h"
#include "ops/repeat_interleave/plan.h"
#include "ops/scatter_elements/plan.h"
#include "ops/sparse_reshape/plan.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

namespace scatter = lib_impl::scatter_elements;
using Planner = std::function<lib_impl::BasicPlan(const lib_impl::Machine&, const lib_impl::Budget&)>;

template <typename Problem>
Planner PlannerOf(const Problem& problem) {
  return [problem](const lib_impl::Machine& machine, const lib_impl::Budget& budget) -> lib_impl::BasicPlan {
    return MakePlan(problem, machine, budget);
  };
}

enum Trait { kPlain = 0, kExpanded = 1, kInPlace = 2, kNearby = 4 };

// The int64 indices have `rows` rows along the axis. If expanded, they are one vector.
Planner ScatterOf(DataType dtype, const Dims& dims, int64_t axis, int64_t rows, scatter::Reduction reduction,
                  int traits = kPlain) {
  Dims index_dims = dims, index_strides((traits & kExpanded) != 0 ? dims.size() : 0);
  index_dims[axis] = rows;
  if (!index_strides.empty()) index_strides[axis] = 1;
  return [=](const lib_impl::Machine& machine, const lib_impl::Budget& budget) -> lib_impl::BasicPlan {
    scatter::Problem problem({{{dtype, nullptr, dims, {}, 0},
                               {DT_INT64, nullptr, index_dims, index_strides, 0},
                               {dtype, nullptr, index_dims, {}, 0},
                               {dtype, nullptr, dims, {}, 0}}},
                             axis, reduction, true, (traits & kInPlace) != 0, budget.threads);
    problem.nearby = (traits & kNearby) != 0;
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
  using scatter::Reduction;
  using Invert = lib_impl::invert_permutation::Problem;
  using Repeat = lib_impl::repeat_interleave::Problem;
  using Reshape = lib_impl::sparse_reshape::Problem;
  using LinSpace = lib_impl::lin_space::Problem;
  // clang-format off
  const PlanRow table[] = {
    {"many planes", ScatterOf(DT_FLOAT, {4096, 4096}, 1, 1024, Reduction::kNone),
     {"streamed-tiles 1 30, streamed-tiles 2 76, streamed-tiles 16 608, streamed-tiles 64 2432",
      "tiles 1 14, tiles 2 36, streamed-tiles 16 608, streamed-tiles 64 2432",
      "tiles 1 14, tiles 2 36, tiles 16 288, tiles 64 1152", ""}},
    {"one wide plane", ScatterOf(DT_FLOAT, {2048, 2048}, 0, 2048, Reduction::kNone),
     {"streamed-tiles 1 1038, streamed-tiles 2 2092, streamed-tiles 16 16736, streamed-tiles 64 17792",
      "tiles 1 1038, tiles 2 2092, streamed-tiles 16 16736, streamed-tiles 64 17792",
      "tiles 1 1038, tiles 2 2092, tiles 16 16736, tiles 64 17792",
      "streamed-tiles 1 270, streamed-tiles 2 556, streamed-tiles 16 4448, streamed-tiles 64 17792"}},
    {"a histogram", ScatterOf(DT_FLOAT, {65536}, 0, 1 << 23, Reduction::kAdd),
     {"streamed-tiles 1 270, direct 1 14, direct 1 14, direct 1 14",
      "tiles 1 14, direct 1 14, direct 1 14, direct 1 14",
      "tiles 1 14, direct 1 14, direct 1 14, direct 1 14",
      "tiles 1 14, direct 1 14, direct 1 14, direct 1 14"}},
    {"a histogram of integers", ScatterOf(DT_INT64, {100000}, 0, 4000000, Reduction::kAdd),
     {"tiles 1 14, copies 2 818, copies 16 12067, copies 20 15280", "", "",
      "windows 1 1558, windows 2 1645, windows 16 2575, windows 64 5752"}},
    {"a table in the last cache", ScatterOf(DT_FLOAT, {1 << 21}, 0, 1 << 21, Reduction::kAdd),
     {"direct 1 14, direct 1 14, windows 16 15691, windows 64 19204",
      "direct 1 14, windows 2 14667, windows 16 15691, windows 64 19204", "",
      "windows 1 14958, windows 2 15277, windows 16 19474, windows 64 33876"}},
    {"a table past it", ScatterOf(DT_FLOAT, {1 << 24}, 0, 1 << 22, Reduction::kAdd),
     {"windows 1 29318, windows 2 29637, windows 16 33809, windows 64 48116", "", "",
      "windows 1 29893, windows 2 30471, windows 16 38276, windows 64 65060"}},
    {"the same, nearly sorted", ScatterOf(DT_FLOAT, {1 << 24}, 0, 1 << 22, Reduction::kAdd, kNearby),
     {"direct 1 14, direct 1 14, direct 1 14, direct 1 14", "", "", ""}},
    {"a sum over edges", ScatterOf(DT_FLOAT, {50000, 64}, 0, 400000, Reduction::kAdd, kExpanded),
     {"rows 1 28, rows 2 64, rows 16 512, rows 16 512", "", "", ""}},
    {"a mean over edges", ScatterOf(DT_FLOAT, {50000, 64}, 0, 400000, Reduction::kMean, kExpanded),
     {"sorted 1 6350, sorted 2 6466, sorted 16 7978, sorted 64 12842", "", "",
      "sorted 1 6294, sorted 2 6354, sorted 16 7082, sorted 64 9258"}},
    {"rows of a cache", ScatterOf(DT_FLOAT16, {32, 4096, 128}, 1, 16, Reduction::kNone, kExpanded | kInPlace),
     {"rows 1 28, rows 2 64, rows 2 64, rows 2 64", "", "", ""}},
    {"rows of an embedding", ScatterOf(DT_FLOAT16, {200000, 256}, 0, 512, Reduction::kAdd, kExpanded | kInPlace),
     {"sorted 1 104, sorted 2 212, sorted 4 412, sorted 4 412", "", "",
      "sorted 1 48, sorted 2 100, sorted 4 188, sorted 4 188"}},
    {"channels that share their indices", ScatterOf(DT_FLOAT, {64, 20000}, 1, 100000, Reduction::kAdd, kExpanded),
     {"row-tiles 1 669, row-tiles 2 1362, row-tiles 8 5448, streamed-tiles 64 6408", "",
      "row-tiles 1 669, row-tiles 2 1362, row-tiles 8 5448, tiles 64 1152",
      "row-tiles 1 669, row-tiles 2 1362, row-tiles 8 5448, tiles 64 1152"}},
    {"three halves of many", ScatterOf(DT_FLOAT16, {1 << 25}, 0, 3, Reduction::kAdd, kInPlace),
     {"sorted 1 1, sorted 1 1, sorted 1 1, sorted 1 1", "", "", ""}},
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

TEST(PlanTable, NoScatterExceedsItsThreadsOrItsScratch) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const int64_t rank = random.Between(1, 3), axis = random.Between(0, rank - 1);
    const Dims dims = random.Shape(rank, random.Size(int64_t{1} << 34));
    const auto dtype = random.Pick<DataType>({DT_INT8, DT_FLOAT16, DT_FLOAT, DT_DOUBLE});
    const auto reduction = static_cast<scatter::Reduction>(random.Between(0, 5));
    const int64_t rows = random.Size(1 << 24);
    const Planner planner = ScatterOf(dtype, dims, axis, rows, reduction, static_cast<int>(random.Between(0, 7)));
    const int threads = static_cast<int>(random.Size(64));
    const lib_impl::BasicPlan plan = planner(*kMachines[i % std::size(kMachines)].machine, {threads});
    const int64_t cell_bytes = 2 * lib_impl::InfoOf(dtype).width + (reduction == scatter::Reduction::kMean ? 8 : 0);
    ASSERT_LE(plan.team.count(), threads);
    ASSERT_LE(plan.scratch.bytes(), int64_t{1000000} * threads + Product(dims) * cell_bytes)
        << plan.name << " " << testing::PrintToString(dims) << " axis " << axis << ", " << rows << " rows, " << threads
        << " threads, case " << i;
  }
}

}  // namespace
}  // namespace aicpu::test
