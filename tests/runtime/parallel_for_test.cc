// How work is split, on the pool and on a host's executor.
#include <fpu_control.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <cfenv>
#include <limits>

#include "support.h"

namespace aicpu {
namespace {

using ParallelFor = RuntimeTest;
using Executors = RuntimeTest;
using FloatMode = RuntimeTest;

bool CoversOnceThreeDeep(const CpuKernelContext& ctx) {
  constexpr int64_t kSide = 12;
  std::vector<int> visits(kSide * kSide * kSide);
  const std::function<void(int, int64_t)> descend = [&](int depth, int64_t position) {
    if (depth == 0) {
      ++visits[position];
      return;
    }
    CpuKernelUtils::ParallelFor(ctx, kSide, 1, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) descend(depth - 1, position * kSide + i);
    });
  };
  descend(3, 0);
  return visits == std::vector<int>(visits.size(), 1);
}

TEST_F(ParallelFor, CoversEachItemOnceWhateverTheUnit) {
  const CpuKernelContext ctx(HOST);
  for (int threads : {1, 2, 7, 70}) {
    SetNumThreads(threads);
    for (int64_t total : {0, 1, 2, 63, 64, 65, 1009}) {
      for (int64_t unit : {int64_t{-1}, int64_t{0}, int64_t{1}, int64_t{7}, int64_t{64}, INT64_MAX}) {
        EXPECT_TRUE(CoversOnce(ctx, total, unit)) << threads << " threads, " << total << " in units of " << unit;
      }
    }
  }
}

TEST_F(ParallelFor, SplitsTheLargestRangeWithoutOverflow) {
  SetNumThreads(7);
  for (int64_t unit : {int64_t{1}, INT64_MAX / 3, INT64_MAX - 1}) {
    std::atomic<int64_t> covered{0};
    CpuKernelUtils::ParallelFor(CpuKernelContext(HOST), INT64_MAX, unit, [&](int64_t begin, int64_t end) {
      EXPECT_TRUE(0 <= begin && begin < end);
      covered += end - begin;
    });
    EXPECT_EQ(covered, INT64_MAX);
  }
}

TEST_F(ParallelFor, NestsThreeDeepInEightThreadsAtOnce) {
  SetNumThreads(4);
  const CpuKernelContext ctx(HOST);
  std::thread callers[8];
  for (std::thread& caller : callers) {
    caller = std::thread([&] {
      for (int round = 0; round < 50; ++round) EXPECT_TRUE(CoversOnceThreeDeep(ctx));
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST_F(Executors, MayRunTasksOneByOneInEitherOrder) {
  for (bool reversed : {false, true}) {
    SerialExecutor executor(5, reversed);
    EXPECT_TRUE(AllOpsAreRight({kLarge, &executor}));
    EXPECT_GT(executor.runs(), 0);
  }
}

TEST_F(Executors, MayRunTasksOnTheirOwnThreads) {
  struct : Executor {
    int NumThreads() const override { return 3; }
    void Run(int tasks, const std::function<void(int)>& task) override {
      std::vector<std::thread> threads(tasks);
      for (int i = 0; i < tasks; ++i) threads[i] = std::thread(task, i);
      for (std::thread& thread : threads) thread.join();
    }
  } executor;
  EXPECT_TRUE(AllOpsAreRight({kLarge, &executor}));
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    CpuKernelUtils::ParallelFor(ctx, 3, 1, [](int64_t, int64_t) { ReportError("from the host's thread"); });
    return KERNEL_STATUS_PARAM_INVALID;
  });
  EXPECT_EQ(RunOp(op, {}, {}, {}, &executor), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "from the host's thread");
}

TEST_F(Executors, AreNotCalledAgainByNestedWork) {
  SerialExecutor executor(4);
  CpuKernelContext ctx(HOST);
  ctx.SetExecutor(&executor);
  EXPECT_TRUE(CoversOnceThreeDeep(ctx));
  EXPECT_EQ(executor.runs(), 1);
}

TEST_F(Executors, ServeEitherDeviceUntilRemoved) {
  SetNumThreads(3);
  for (DeviceType device : {HOST, DEVICE}) {
    SerialExecutor executor(5);
    CpuKernelContext ctx(device);
    ctx.SetExecutor(&executor);
    EXPECT_EQ(CpuKernelUtils::GetCPUNum(ctx), 5U);
    EXPECT_TRUE(CoversOnce(ctx, 100, 1));
    ctx.SetExecutor(nullptr);
    EXPECT_EQ(CpuKernelUtils::GetCPUNum(ctx), device == HOST ? 3U : 1U);
    EXPECT_TRUE(CoversOnce(ctx, 100, 1));
    EXPECT_EQ(executor.runs(), 1);
  }
}

TEST_F(Executors, WithNoThreadsLeaveTheWorkToTheCaller) {
  SerialExecutor executor(0);
  CpuKernelContext ctx(HOST);
  ctx.SetExecutor(&executor);
  EXPECT_TRUE(CoversOnce(ctx, 100, 1));
  EXPECT_EQ(executor.runs(), 0);
}

class FlushToZero {
 public:
  FlushToZero() {
    std::fegetenv(&saved_);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#else
    fpu_control_t control = 0;
    _FPU_GETCW(control);
    _FPU_SETCW(control | 1U << 24);  // FPCR.FZ
#endif
  }
  ~FlushToZero() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

TEST_F(FloatMode, FollowsTheCallerIntoWorkersThatAlreadyRun) {
  SetNumThreads(4);
  const auto threads_that_flush = [] {
    std::atomic<int> count{0};
    OnEveryThread(CpuKernelContext(HOST), [&](bool) {
      volatile float value = std::numeric_limits<float>::min();
      value = value / 2;
      count += value == 0 ? 1 : 0;
    });
    return count.load();
  };
  EXPECT_EQ(threads_that_flush(), 0);
  {
    const FlushToZero flush;
    EXPECT_EQ(threads_that_flush(), 4);
  }
  EXPECT_EQ(threads_that_flush(), 0);
}

TEST_F(FloatMode, GivesAnOpTheSameBitsAtAnyThreadCount) {
  const std::vector<int64_t> dims = {kLarge / 8, 8};
  const std::vector<float> data(kLarge, 1e-20F);
  std::vector<int32_t> indices(kLarge);
  for (int i = 0; i < kLarge; ++i) indices[i] = i % 8;
  const auto square = [&](int threads) {
    SetNumThreads(threads);
    std::vector<uint32_t> bits(kLarge);
    EXPECT_EQ(RunOp(ops::kScatterElements, {{data.data(), dims}, {indices.data(), dims}, {data.data(), dims}},
                    {{DT_FLOAT, bits.data(), dims}}, {{ops::kAxis, 1}, {ops::kReduction, "mul"}}),
              KERNEL_STATUS_OK);
    return bits;
  };
  EXPECT_NE(square(7)[0], 0U);
  const FlushToZero flush;
  for (int threads : {1, 2, 7}) EXPECT_TRUE(square(threads) == std::vector<uint32_t>(kLarge, 0)) << threads;
}

}  // namespace
}  // namespace aicpu
