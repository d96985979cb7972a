// How a failure's message reaches the caller.
#include <new>
#include <stdexcept>

#include "support.h"

namespace aicpu {
namespace {

using Errors = RuntimeTest;

Body FailWith(const std::string& message) {
  return [message](CpuKernelContext&) {
    ReportError(message);
    return KERNEL_STATUS_PARAM_INVALID;
  };
}

TEST_F(Errors, TheFirstMessageOfACallIsKept) {
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    ReportError("the cause: 100%s");
    return FailWith("a consequence")(ctx);
  });
  EXPECT_EQ(RunOp(op, {}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "the cause: 100%s");
}

TEST_F(Errors, ASuccessLeavesTheLastMessage) {
  ReportError("earlier");
  const std::string op = NewOp([](CpuKernelContext&) {
    ReportError("recovered from");
    return KERNEL_STATUS_OK;
  });
  EXPECT_EQ(RunOp(op, {}, {}), KERNEL_STATUS_OK);
  EXPECT_EQ(LastErrorMessage(), "earlier");
}

TEST_F(Errors, ASilentFailureDoesNotShowAStaleMessage) {
  ReportError("stale");
  const std::string op = NewOp([](CpuKernelContext&) { return 9U; });
  EXPECT_EQ(RunOp(op, {}, {}), 9U);
  EXPECT_EQ(LastErrorMessage(), op + ": failed with status 9 and gave no message");
}

TEST_F(Errors, EachThreadHasItsOwnMessage) {
  RunOp(NewOp(FailWith("mine")), {}, {});
  std::thread([] {
    EXPECT_EQ(LastErrorMessage(), "");
    RunOp(NewOp(FailWith("theirs")), {}, {});
    EXPECT_EQ(LastErrorMessage(), "theirs");
  }).join();
  EXPECT_EQ(LastErrorMessage(), "mine");
}

TEST_F(Errors, AnInnerCallsMessageReachesTheOuterCaller) {
  const std::string inner = NewOp(FailWith("inner"));
  EXPECT_EQ(RunOp(NewOp([&](CpuKernelContext&) { return RunOp(inner, {}, {}); }), {}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "inner");
}

TEST_F(Errors, AMessageFromAWorkerReachesTheCaller) {
  SetNumThreads(4);
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    OnEveryThread(ctx, [](bool is_caller) {
      if (!is_caller) ReportError("from a worker");
    });
    return FailWith("from the caller, later")(ctx);
  });
  EXPECT_EQ(RunOp(op, {}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "from a worker");
}

TEST_F(Errors, AnExceptionBecomesAStatusWhereverItIsThrown) {
  SetNumThreads(3);
  const std::pair<void (*)(), std::string> exceptions[] = {
      {[] { throw std::runtime_error("broken"); }, ": broken"},
      {[] { throw std::bad_alloc(); }, ": out of memory"},
      {[] { throw 1; }, ": an exception that is no std::exception was thrown"}};
  for (const auto& exception : exceptions) {
    const auto expect_failure = [&](uint32_t status, const std::string& name) {
      EXPECT_EQ(status, KERNEL_STATUS_INNER_ERROR);
      EXPECT_EQ(LastErrorMessage(), name + exception.second);
    };
    const Body in_body = [&](CpuKernelContext&) { return exception.first(), KERNEL_STATUS_OK; };
    const auto in_worker = [&](bool is_caller) {
      if (!is_caller) exception.first();
    };

    std::string op = NewOp(in_body);
    expect_failure(RunOp(op, {}, {}), op);

    // Many kernels ignore what ParallelFor returns.
    op = NewOp([&](CpuKernelContext& ctx) { return OnEveryThread(ctx, in_worker), KERNEL_STATUS_OK; });
    expect_failure(RunOp(op, {}, {}), op);

    op = NewOpName();
    RegistCpuKernel(op, [&] { return exception.first(), nullptr; });
    expect_failure(RunOp(op, {}, {}), op);

    op = NewOpName();
    CpuKernelRegister::Instance().RegisterShapeRule(op, 1, in_body);
    std::vector<TensorSpec> outputs;
    expect_failure(InferOp(op, {}, {}, &outputs), op);

    expect_failure(OnEveryThread(CpuKernelContext(HOST), in_worker), "ParallelFor");
  }
}

}  // namespace
}  // namespace aicpu
