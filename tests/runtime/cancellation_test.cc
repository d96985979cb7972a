// pthread_cancel stays pending until a call has returned.
#include <pthread.h>

#include <exception>

#include "support.h"

namespace aicpu {
namespace {

using Cancellation = RuntimeTest;

// Runs `call` on a thread that has been cancelled. It must return true, and the thread must then end.
void ExpectDeferred(const std::function<bool()>& call) {
  bool right = false;
  std::function<void()> body = [&] {
    pthread_cancel(pthread_self());
    right = call();
  };
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    pthread_testcancel();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, nullptr, start, &body), 0);
  void* result = nullptr;
  pthread_join(thread, &result);
  EXPECT_TRUE(right);
  EXPECT_EQ(result, PTHREAD_CANCELED);
}

TEST_F(Cancellation, InBuiltinOps) {
  ExpectDeferred([] { return GetNumThreads() > 0; });  // this reads the cgroup's files
  SetNumThreads(4);
  ExpectDeferred([] { return AllOpsAreRight({kLarge}); });
}

TEST_F(Cancellation, InUsersKernelsAndRules) {
  const Body blocks = [](CpuKernelContext&) { return pthread_testcancel(), KERNEL_STATUS_OK; };
  const std::string op = NewOp(blocks);
  CpuKernelRegister& registry = CpuKernelRegister::Instance();
  registry.RegisterShapeRule(op, 0, blocks);
  const auto node = CpuKernelUtils::CreateNodeDef();
  node->SetOpType(op);
  CpuKernelContext ctx(HOST);
  ctx.Init(node.get());
  std::vector<TensorSpec> specs;
  ExpectDeferred([&] { return RunOp(op, {}, {}) == KERNEL_STATUS_OK; });
  ExpectDeferred([&] { return InferOp(op, {}, {}, &specs) == KERNEL_STATUS_OK; });
  ExpectDeferred([&] { return registry.RunCpuKernel(ctx) == KERNEL_STATUS_OK; });
  ExpectDeferred([&] { return registry.InferShape(ctx) == KERNEL_STATUS_OK; });
}

TEST_F(Cancellation, InAUsersException) {
  struct Blocks : std::exception {
    ~Blocks() override { pthread_testcancel(); }
    const char* what() const noexcept override { return pthread_testcancel(), "blocks"; }
  };
  const std::string op = NewOp([](CpuKernelContext&) -> uint32_t { throw Blocks(); });
  ExpectDeferred([&] { return RunOp(op, {}, {}) == KERNEL_STATUS_INNER_ERROR; });
}

TEST_F(Cancellation, InParallelFor) {
  const auto block = [](bool is_caller) { std::this_thread::sleep_for(std::chrono::milliseconds(is_caller ? 1 : 10)); };
  for (int threads : {1, 3}) {
    SetNumThreads(threads);
    ExpectDeferred([&] { return OnEveryThread(CpuKernelContext(HOST), block) == KERNEL_STATUS_OK; });
  }
}

TEST_F(Cancellation, InAnExecutor) {
  struct : Executor {
    int NumThreads() const override { return pthread_testcancel(), 2; }
    void Run(int tasks, const std::function<void(int)>& task) override {
      pthread_testcancel();
      for (int i = 0; i < tasks; ++i) ExpectDeferred([&] { return task(i), true; });
    }
  } executor;
  ExpectDeferred([&] { return kSampleCalls.back().is_right({kLarge, &executor}); });
  CpuKernelContext ctx(HOST);
  ctx.SetExecutor(&executor);
  EXPECT_EQ(CpuKernelUtils::ParallelFor(ctx, 2, 1, [](int64_t, int64_t) { pthread_testcancel(); }), KERNEL_STATUS_OK);
}

TEST_F(Cancellation, WhileLogging) {
  const auto fail = [] { return RunOp(ops::kLinSpace, {}, {}) == KERNEL_STATUS_PARAM_INVALID; };
  SetVariable("AICPU_LOG_LEVEL", "unknown");
  ExpectDeferred(fail);

  std::shared_ptr<void> closes(nullptr, [](void*) { pthread_testcancel(); });
  SetLogSink(LogLevel::kDebug, [closes = std::move(closes)](LogLevel, std::string_view) { pthread_testcancel(); });
  ExpectDeferred(fail);
  ExpectDeferred([] { return AllOpsAreRight({kTiny}); });
  ExpectDeferred([] { return SetLogSink(LogLevel::kOff, nullptr), true; });
}

TEST_F(Cancellation, StaysDisabledForACallerWhoDisabledIt) {
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  EXPECT_TRUE(CoversOnce(CpuKernelContext(HOST), 100, 1));
  pthread_setcancelstate(state, &state);
  EXPECT_EQ(state, PTHREAD_CANCEL_DISABLE);
}

}  // namespace
}  // namespace aicpu
