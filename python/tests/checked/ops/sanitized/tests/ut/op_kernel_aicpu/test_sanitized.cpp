#include <atomic>
#include <thread>

#include "aicpu/threads.h"
#include "utils/short_tests.h"

// The library is not instrumented. A caller whose helper finishes just after it sees that with no lock.
TEST_F(Op, PoolOrdersItsShards) {
  SetNumThreads(2);
  const CpuKernelContext ctx(HOST);
  for (int run = 1; run <= 300; ++run) {
    std::atomic<int> begun{0};
    CpuKernelUtils::ParallelFor(ctx, 2, 1, [&](int64_t begin, int64_t) {
      begun.fetch_add(1, std::memory_order_relaxed);
      while (begun.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
      y[begin] = run;
    });
    EXPECT_EQ(y[0] + y[1], 2 * run);
  }
}

UNARY(Races)
UNARY(OverrunsScratch)
