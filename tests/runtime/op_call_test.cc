// The call on borrowed views: what it tells its caller, and the memory that it gives a user's kernel.
#include <cstring>

#include "support.h"

namespace aicpu {
namespace {

using OpCalls = RuntimeTest;
using Arity = OperatorSchema::Arity;

constexpr int64_t kFour[] = {4};
constexpr int64_t kEveryOther[] = {2};

int32_t* IntsOf(const Tensor* tensor) { return static_cast<int32_t*>(tensor->GetData()); }

// y = x backwards, which goes wrong in place. It fails, after writing, if its first input begins with -1.
uint32_t Reverse(CpuKernelContext& ctx) {
  for (const Tensor* tensor : {ctx.Input(0), ctx.Output(0)}) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor->GetData()) % 16, 0U);
  }
  for (int i = 0; i < 4; ++i) IntsOf(ctx.Output(0))[i] = IntsOf(ctx.Input(0))[3 - i];
  return IntsOf(ctx.Input(0))[0] == -1 ? KERNEL_STATUS_PARAM_INVALID : KERNEL_STATUS_OK;
}

uint32_t RunIsolated(const std::string& op, const std::vector<TensorView>& inputs,
                     const std::vector<TensorView>& outputs) {
  return OpCall{op, inputs, outputs, {}, {}, /*isolate_tensors=*/true}.Run();
}

TEST_F(OpCalls, InfersBoundsAndRunsABuiltinOp) {
  int32_t x[] = {1, 0, 2, 0, 3, 0, 4}, twice = 2, y[8] = {};
  const TensorView inputs[] = {{DT_INT32, x, kFour, kEveryOther}, {DT_INT32, &twice}};
  OpCall call{ops::kRepeatInterleave, inputs};
  std::vector<int64_t> dims;
  ASSERT_EQ(call.Infer([&](DataType /*dtype*/, Span<int64_t> found) { dims.assign(found.begin(), found.end()); }), 0U);
  ASSERT_EQ(dims, std::vector<int64_t>{8});

  const TensorView outputs[] = {{DT_INT32, y, dims}};
  call.outputs = outputs;
  size_t bytes = 1;
  EXPECT_EQ(call.ScratchBound(&bytes), KERNEL_STATUS_OK);
  EXPECT_EQ(bytes, 0U);
  EXPECT_EQ(call.Run(), KERNEL_STATUS_OK);
  EXPECT_EQ(std::vector(y, y + 8), (std::vector{1, 1, 2, 2, 3, 3, 4, 4}));
}

TEST_F(OpCalls, TellsTheDimsThatAKernelSetOnlyAfterASuccess) {
  uint32_t status = KERNEL_STATUS_OK;
  const std::string op = NewOp([&](CpuKernelContext& ctx) {
    ctx.Output(0)->GetTensorShape()->SetDimSizes({3, 1});
    return status;
  });
  int32_t y[4];
  const TensorView outputs[] = {{DT_INT32, y, kFour}};
  std::vector<int64_t> told;
  const auto sink = [&](DataType /*dtype*/, Span<int64_t> dims) { told.insert(told.end(), dims.begin(), dims.end()); };
  EXPECT_EQ((OpCall{op, {}, outputs}.Run(sink)), KERNEL_STATUS_OK);
  status = KERNEL_STATUS_TIMEOUT;
  EXPECT_EQ((OpCall{op, {}, outputs}.Run(sink)), KERNEL_STATUS_TIMEOUT);
  EXPECT_EQ(told, (std::vector<int64_t>{3, 1}));
}

TEST_F(OpCalls, AFailureHasAKindWhateverItsText) {
  const auto kind_of = [](const Body& body) {
    EXPECT_NE(RunOp(NewOp(body), {}, {}), KERNEL_STATUS_OK);
    return LastErrorKind();
  };
  const auto says = [](uint32_t status) {
    return [status](CpuKernelContext& /*ctx*/) {
      ReportError("out of memory");
      return status;
    };
  };
  const Body starves = [](CpuKernelContext& ctx) {
    return CpuKernelUtils::ParallelFor(ctx, 2, 1, [](int64_t, int64_t) { throw std::bad_alloc(); });
  };
  EXPECT_EQ(kind_of(says(KERNEL_STATUS_PARAM_INVALID)), ErrorKind::kBadInput);
  EXPECT_EQ(kind_of(says(KERNEL_STATUS_INNER_ERROR)), ErrorKind::kOther);
  EXPECT_EQ(kind_of(starves), ErrorKind::kOutOfMemory);
  EXPECT_EQ(kind_of([&](CpuKernelContext& /*ctx*/) { return RunOp(NewOp(starves), {}, {}); }), ErrorKind::kOutOfMemory);

  EXPECT_EQ(OpCall{"Nothing"}.Run(), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorKind(), ErrorKind::kUnknownOp);
  EXPECT_EQ(OpCall{NewOp(starves)}.Infer({}), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorKind(), ErrorKind::kUndeclared);
  EXPECT_EQ(ReportFailure("Op", ErrorKind::kBadInput, "why"), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_STREQ(LastErrorText(), "Op: why");
}

TEST_F(OpCalls, OnlyAContextIgnoresASurplusInput) {
  int32_t x = 0, y = 1;
  EXPECT_EQ(RunOp(ops::kInvertPermutation, {{&x, {1}}, {&x, {1}}}, {{&y, {1}}}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "InvertPermutation: needs 1 input (x), but has 2");

  const std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder(node.get(), "", ops::kInvertPermutation)
      .Input({"x", DT_INT32, {1}, &x})
      .Input({"more", DT_INT32, {1}, &x})
      .Output({"y", DT_INT32, {1}, &y})
      .Attr("mode", "add");
  CpuKernelContext ctx(HOST);
  ctx.Init(node.get());
  EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK);
  EXPECT_EQ(y, 0);
}

TEST_F(OpCalls, AnInputOverTheLimitIsRefusedAtOnce) {
  const int64_t many = (int64_t{1} << 40) + 1;
  const int32_t zero = 0;
  int32_t y = 0;
  const InputTensor expanded(&zero, {many}, {0});
  const std::string limit = "has shape [1099511627777], above the limit of 2^40 elements for an input";
  EXPECT_EQ(RunOp(ops::kScatterElements, {{&zero, {1}}, expanded, expanded}, {{&y, {1}}}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "ScatterElements: indices " + limit);

  std::vector<TensorSpec> specs;
  EXPECT_EQ(InferOp(ops::kRepeatInterleave, {{DT_INT32, nullptr, {many}}, expanded}, {}, &specs),
            KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "RepeatInterleave: repeats " + limit);

  const std::string op = NewOp(Reverse);
  EXPECT_EQ(RunOp(op, {expanded}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), op + ": input 0 " + limit);
}

TEST_F(OpCalls, IsolationAlignsTensors) {
  alignas(16) char bytes[64] = {};
  const int32_t x[] = {1, 2, 3, 4}, backwards[] = {4, 3, 2, 1};
  std::memcpy(bytes + 1, x, sizeof x);
  EXPECT_EQ(RunIsolated(NewOp(Reverse), {{DT_INT32, bytes + 1, kFour}}, {{DT_INT32, bytes + 36, kFour}}), 0U);
  EXPECT_EQ(std::memcmp(bytes + 36, backwards, sizeof x), 0);
}

TEST_F(OpCalls, IsolationHidesAnOverlapAndAFailureChangesNoInput) {
  const std::string op = NewOp(Reverse);
  alignas(16) int32_t x[] = {1, 2, 3, -1};
  const TensorView whole{DT_INT32, x, kFour};
  EXPECT_EQ(RunIsolated(op, {whole}, {whole}), KERNEL_STATUS_OK);
  EXPECT_EQ(std::vector(x, x + 4), (std::vector{-1, 3, 2, 1}));
  EXPECT_EQ(RunIsolated(op, {whole}, {whole}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(std::vector(x, x + 4), (std::vector{-1, 3, 2, 1}));

  EXPECT_EQ(RunIsolated(op, {}, {whole, whole}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), op + ": output 1 overlaps output 0 in memory");
}

TEST_F(OpCalls, IsolationMakesOneTensorOfAnInputAndAnOutputOfOneName) {
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    for (int i = 0; i < 4; ++i) IntsOf(ctx.Input(0))[i] += IntsOf(ctx.Input(1))[3 - i];
    return KERNEL_STATUS_OK;
  });
  RegisterSchema(op,
                 {{{"var", Arity::kOne, {}, ""}, {"delta", Arity::kOne, {}, ""}}, {{"var", Arity::kOne, {}, ""}}, {}});
  int32_t x[] = {1, 0, 2, 0, 3, 0, 5}, y[4] = {};
  const TensorView view{DT_INT32, x, kFour, kEveryOther};
  EXPECT_EQ(RunIsolated(op, {view, view}, {{DT_INT32, y, kFour}}), KERNEL_STATUS_OK);
  EXPECT_EQ(std::vector(y, y + 4), (std::vector{6, 5, 5, 6}));
  EXPECT_EQ(x[0], 1);
}

TEST_F(OpCalls, AnOpWithNoOutputUpdatesTheViewsThatItChanges) {
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    for (int i = 0; i < 4; ++i) IntsOf(ctx.Input(0))[i] += IntsOf(ctx.Input(1))[i];
    return KERNEL_STATUS_OK;
  });
  static const int32_t kTen = 10;  // a write to it would crash
  int32_t x[] = {1, 0, 2, 0, 3, 0, 4};
  EXPECT_EQ(RunOp(op, {{x, {4}, {2}}, {&kTen, {4}, {0}}}, {}), KERNEL_STATUS_OK);
  EXPECT_EQ(std::vector(x, x + 7), (std::vector{11, 0, 12, 0, 13, 0, 14}));
  EXPECT_EQ(RunOp(op, {{&kTen, {4}, {0}}, {x, {4}}}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), op + ": input 0 has shape [4] and strides [0], so it overlaps itself");
}

}  // namespace
}  // namespace aicpu
