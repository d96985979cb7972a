// The choices that each machine's plans make for large calls. The tensors need no data, as a plan touches none.
#include "ops/invert_permutation/strategies.h"
#include "ops/lin_space/strategies.h"
#include "ops/repeat_interleave/strategies.h"
#include "ops/sparse_reshape/strategies.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

using lib_impl::invert_permutation::Spread;
using Planner = std::function<lib_impl::Plan(const lib_impl::Machine&, const lib_impl::Budget&)>;

// It borrows the dims and strides.
lib_impl::Operand OperandOf(DataType dtype, const Dims& dims, const Dims& strides = {}) {
  return lib_impl::Operand::Of({dtype, nullptr, dims, strides, 0}, "");
}

Planner InversionOf(DataType dtype, int64_t count, Spread spread) {
  return [=, dims = Dims{count}](const lib_impl::Machine& machine, const lib_impl::Budget& budget) {
    const auto x = OperandOf(dtype, dims);
    namespace op = lib_impl::invert_permutation;
    return PlanOf(op::Strategies::Choose(op::Problem{x, x, spread}, machine, budget));
  };
}

enum Counts { kOneCount, kVaryingCounts };

// A float32 x of shape [periods, length, columns], whose middle axis grows by a factor.
Planner RepeatOf(const Dims& dims, int64_t factor, Counts counts, const Dims& strides = {}) {
  return [=](const lib_impl::Machine& machine, const lib_impl::Budget& budget) {
    const int64_t period = counts == kOneCount ? 1 : dims[1];
    const Dims count_dims = {period}, y_dims = {dims[0], dims[1] * factor, dims[2]};
    const auto x = OperandOf(DT_FLOAT, dims, strides), y = OperandOf(DT_FLOAT, y_dims);
    const auto repeats = OperandOf(DT_INT64, count_dims);
    namespace op = lib_impl::repeat_interleave;
    const op::CountTotals totals{};
    const op::Problem problem{x, repeats, y, totals, dims[0] * dims[1], 4 * dims[2], period, period * factor};
    return PlanOf(op::Strategies::Choose(problem, machine, budget));
  };
}

Planner ReshapeOf(int64_t rows, int64_t dense_size) {
  return [=, dims = Dims{rows, 2}, rank = Dims{2}](const lib_impl::Machine& machine, const lib_impl::Budget& budget) {
    const auto indices = OperandOf(DT_INT64, dims), shape = OperandOf(DT_INT64, rank);
    namespace op = lib_impl::sparse_reshape;
    return PlanOf(op::Strategies::Choose(op::Problem{indices, shape, indices, shape, dense_size}, machine, budget));
  };
}

Planner RampOf(int64_t count) {
  return [=, dims = Dims{count}](const lib_impl::Machine& machine, const lib_impl::Budget& budget) {
    const auto output = OperandOf(DT_FLOAT, dims);
    namespace op = lib_impl::lin_space;
    return PlanOf(op::Strategies::Choose(op::Problem{{}, count, output}, machine, budget));
  };
}

struct PlanRow {
  const char* name;
  Planner planner;
  std::string strategy;
  std::string without_scratch = strategy;
};

TEST(PlanTable, LargeCallsTakeTheirStrategiesAndAllTheThreads) {
  const PlanRow table[] = {
      {"a random permutation", InversionOf(DT_INT32, 1 << 26, Spread::kFar), "windows", "direct"},
      {"a nearly sorted one", InversionOf(DT_INT64, 1 << 26, Spread::kNear), "marked", "direct"},
      {"a transposition", InversionOf(DT_INT32, 1 << 24, Spread::kTransposed), "columns"},
      {"elements by 2", RepeatOf({1, 1 << 22, 1}, 2, kOneCount), "shuffle"},
      {"elements by their counts", RepeatOf({1, 1 << 22, 1}, 4, kVaryingCounts), "broadcast"},
      {"the same of a view", RepeatOf({1, 1 << 22, 1}, 4, kVaryingCounts, {0, 2, 1}), "broadcast"},
      {"columns by their counts", RepeatOf({4096, 1024, 1}, 2, kVaryingCounts), "replay", "broadcast"},
      {"short rows", RepeatOf({1, 1 << 18, 16}, 4, kVaryingCounts), "stamp"},
      {"long rows", RepeatOf({1, 1 << 12, 4096}, 4, kVaryingCounts), "chunks"},
      {"transposed planes", RepeatOf({1, 8, 1 << 20}, 4, kOneCount, {0, 1, 8}), "chunks"},
      {"coordinates", ReshapeOf(1 << 22, int64_t{1} << 49), "vectors"},
      {"coordinates past doubles", ReshapeOf(1 << 22, int64_t{1} << 50), "scalars"},
      {"a ramp", RampOf(1 << 24), "vectors"},
  };
  for (const PlanRow& row : table) {
    for (const NamedMachine& kind : {kZen, kSkylake, kArm}) {
      for (int threads : {1, 2, 16}) {
        SCOPED_TRACE(testing::Message() << row.name << " on " << kind.name << ", " << threads << " threads");
        lib_impl::Budget budget{threads};
        const lib_impl::Plan plan = row.planner(*kind.machine, budget);
        EXPECT_EQ(plan.name, row.strategy);
        EXPECT_EQ(plan.team.count(), threads);

        budget.scratch = 1;
        const lib_impl::Plan limited = row.planner(*kind.machine, budget);
        EXPECT_EQ(limited.name, row.without_scratch);
        EXPECT_EQ(limited.scratch.taken(), 0);
      }
    }
  }
}

TEST(PlanTable, ThreadsDoNotShareACachedInversion) {
  for (const NamedMachine& kind : {kZen, kSkylake, kArm}) {
    for (int64_t count : {1 << 16, 1 << 18, 1 << 20, 1 << 21}) {
      const lib_impl::Plan plan = InversionOf(DT_INT32, count, Spread::kFar)(*kind.machine, {2});
      EXPECT_STRNE(plan.name, "direct") << count << " on " << kind.name;
      EXPECT_EQ(plan.team.count(), 2) << count << " on " << kind.name;
    }
  }
}

TEST(PlanTable, EvenASmallTranspositionGoesByColumnsIfItsLinesEvictEachOther) {
  std::vector<int32_t> values(256 * 64);
  for (int32_t i = 0; i < 256 * 64; ++i) values[i] = i % 64 * 256 + i / 64;
  const Dims dims = {256 * 64};
  lib_impl::Operand x = OperandOf(DT_INT32, dims);
  x.data = values.data();
  const Spread spread = lib_impl::invert_permutation::Sample(x, x, kZen.machine->caches).spread;
  EXPECT_STREQ(InversionOf(DT_INT32, dims[0], spread)(*kZen.machine, {2}).name, "columns");
}

TEST(PlanTable, OnlyOutputsPastTheCacheAreStreamedAndOnlyWhereThatPays) {
  EXPECT_FALSE(RampOf(1 << 20)(*kZen.machine, {2}).streams);
  EXPECT_TRUE(RampOf(1 << 26)(*kZen.machine, {2}).streams);
  EXPECT_FALSE(RampOf(1 << 26)(*kSkylake.machine, {2}).streams);
  EXPECT_TRUE(RampOf(1 << 26)(*kSkylake.machine, {16}).streams);
  EXPECT_FALSE(RampOf(1 << 26)(*kArm.machine, {16}).streams);
}

}  // namespace
}  // namespace aicpu::test
