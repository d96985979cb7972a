// The child of a fork has none of its parent's threads, and must still run threaded ops.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "support.h"

namespace aicpu {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kAddressSanitizer = true;
#else
constexpr bool kAddressSanitizer = false;
#endif

class Fork : public RuntimeTest {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_THREAD__) || defined(AICPU_TEST_EMULATED)
    GTEST_SKIP() << "ThreadSanitizer and qemu-user cannot start threads after a fork";
#endif
    SetNumThreads(3);
  }

  // The wait status of a child that uses all its threads, runs every op, logs an error and exits.
  static int RunChild(int64_t size) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      alarm(300);  // a hung child must not outlive the test
      const bool right = OnEveryThread(CpuKernelContext(HOST), [](bool) {}) == KERNEL_STATUS_OK &&
                         AllOpsAreRight({size}) && RunOp("Missing", {}, {}) == KERNEL_STATUS_INNER_ERROR;
      // At exit, the leak check would count what the parent's threads held.
      (kAddressSanitizer ? _exit : std::exit)(right ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
  }
};

TEST_F(Fork, AfterAParallelOp) {
  EXPECT_TRUE(AllOpsAreRight({kLarge}));
  EXPECT_EQ(RunChild(kLarge), 0);
  EXPECT_TRUE(AllOpsAreRight({kLarge}));
}

TEST_F(Fork, WhileEveryWorkerIsInsideAnOp) {
  std::atomic<int> inside{0};
  std::atomic<bool> released{false};
  const std::string op = NewOp([&](CpuKernelContext& ctx) {
    return OnEveryThread(ctx, [&](bool) {
      ++inside;
      WaitUntil([&] { return released.load(); });
    });
  });
  std::thread caller([&] { EXPECT_EQ(RunOp(op, {}, {}), KERNEL_STATUS_OK); });
  WaitUntil([&] { return inside == 3; });
  EXPECT_EQ(RunChild(kLarge), 0);
  released = true;
  caller.join();
}

TEST_F(Fork, WhileAnotherThreadTakesTheLibrarysLocks) {
  if (kAddressSanitizer) GTEST_SKIP() << "AddressSanitizer's own locks do not survive a fork";
  SetLogSink(LogLevel::kError, [](LogLevel, std::string_view) {});
  std::atomic<bool> done{false};
  std::thread caller([&] {
    const CpuKernelContext ctx(HOST);
    while (!done) CpuKernelUtils::ParallelFor(ctx, 3, 1, [](int64_t, int64_t) { WriteLog(LogLevel::kError, "busy"); });
  });
  for (int round = 0; round < 50; ++round) EXPECT_EQ(RunChild(kTiny), 0);
  done = true;
  caller.join();
}

}  // namespace
}  // namespace aicpu
