// An executor that throws cannot leave a call half done.
#include <stdexcept>

#include "support.h"

namespace aicpu {
namespace {

using FailingExecutor = RuntimeTest;
using Task = std::function<void(int)>;

// Its Run does `before`, and then throws.
class ThrowsAfter : public Executor {
 public:
  explicit ThrowsAfter(std::function<void(const Task&)> before) : before_(std::move(before)) {}
  int NumThreads() const override { return 4; }
  void Run(int /*tasks*/, const Task& task) override {
    before_(task);
    throw std::runtime_error("shutting down");
  }

 private:
  std::function<void(const Task&)> before_;
};

bool AddsInPlaceOnce(Executor& executor) {
  const std::vector<int64_t> dims = {kLarge / 8, 8};
  std::vector<int32_t> data(kLarge, 1);
  const std::vector<int32_t> updates(kLarge, 2);
  std::vector<int32_t> indices(kLarge);
  for (int i = 0; i < kLarge; ++i) indices[i] = 7 - i % 8;
  return RunOp(ops::kScatterElements, {{data.data(), dims}, {indices.data(), dims}, {updates.data(), dims}},
               {{data.data(), dims}}, {{ops::kAxis, 1}, {ops::kReduction, "add"}}, &executor) == KERNEL_STATUS_OK &&
         data == std::vector<int32_t>(kLarge, 3);
}

TEST_F(FailingExecutor, TheCallerDoesWhatRunLeft) {
  std::string warning;
  SetLogSink(LogLevel::kWarning, [&](LogLevel, std::string_view message) { warning = message; });
  for (int tasks_run : {0, 1, 2}) {
    ThrowsAfter executor([&](const Task& task) {
      for (int i = 0; i < tasks_run; ++i) task(i);
    });
    EXPECT_TRUE(AddsInPlaceOnce(executor));
    EXPECT_TRUE(tasks_run > 0 || AllOpsAreRight({kLarge, &executor}));
    EXPECT_PRED2(Contains, std::exchange(warning, ""), "Run threw, so the caller does the work: shutting down");
  }
}

TEST_F(FailingExecutor, TheCallWaitsForTasksThatStillRun) {
  std::atomic<bool> begun{false};
  std::atomic<int64_t> covered{0};
  std::thread helper;
  ThrowsAfter executor([&](const Task& task) {
    helper = std::thread(task, 0);
    WaitUntil([&] { return begun.load(); });
  });
  CpuKernelContext ctx(HOST);
  ctx.SetExecutor(&executor);
  const uint32_t status = CpuKernelUtils::ParallelFor(ctx, 8, 1, [&](int64_t begin, int64_t end) {
    if (!begun.exchange(true)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    covered += end - begin;
  });
  EXPECT_EQ(status, KERNEL_STATUS_OK);
  EXPECT_EQ(covered, 8);
  helper.join();
}

TEST_F(FailingExecutor, TasksMayStartAfterTheCallOrDuringAnother) {
  Task copy;
  const Task* borrowed = nullptr;
  ThrowsAfter queues([&](const Task& task) { copy = *(borrowed = &task); });
  ASSERT_TRUE(AddsInPlaceOnce(queues));
  copy(0);
  (*borrowed)(1);

  ThrowsAfter runs_late_tasks([&](const Task& task) {
    std::thread late(*borrowed, 0);
    task(0);
    late.join();
  });
  EXPECT_TRUE(AddsInPlaceOnce(runs_late_tasks));
}

TEST_F(FailingExecutor, OneThatCannotCountItsThreadsHasOne) {
  struct : Executor {
    int NumThreads() const override { throw 1; }
    void Run(int, const Task&) override { ADD_FAILURE() << "Run was called"; }
  } executor;
  EXPECT_TRUE(AddsInPlaceOnce(executor));
  CpuKernelContext ctx(HOST);
  ctx.SetExecutor(&executor);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(ctx), 1U);
  EXPECT_TRUE(CoversOnce(ctx, 100, 1));
}

}  // namespace
}  // namespace aicpu
