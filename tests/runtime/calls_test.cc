// RunOp, InferOp and the registry, with users' kernels and shape rules.
#include <algorithm>
#include <complex>

#include "support.h"

namespace aicpu {
namespace {

using Calls = RuntimeTest;
using Registry = FreshProcessTest;
using DimList = std::vector<int64_t>;

uint32_t Succeed(CpuKernelContext&) { return KERNEL_STATUS_OK; }

// Output 0 is like input 0. Output 1 is left alone.
uint32_t CopyShape(CpuKernelContext& ctx) {
  ctx.Output(0)->SetDataType(ctx.Input(0)->GetDataType());
  ctx.Output(0)->SetTensorShape(ctx.Input(0)->GetTensorShape().get());
  return KERNEL_STATUS_OK;
}

template <typename T>
DataType DeducedType() {
  return InputTensor(static_cast<const T*>(nullptr), {}).dtype;
}

TEST_F(Calls, APointerGivesItsDataType) {
  EXPECT_EQ((std::vector{DeducedType<int8_t>(), DeducedType<int16_t>(), DeducedType<int32_t>(), DeducedType<int64_t>(),
                         DeducedType<long long>(), DeducedType<uint8_t>(), DeducedType<uint16_t>(),
                         DeducedType<uint32_t>(), DeducedType<uint64_t>()}),
            (std::vector{DT_INT8, DT_INT16, DT_INT32, DT_INT64, DT_INT64, DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64}));
  EXPECT_EQ((std::vector{DeducedType<bool>(), DeducedType<float>(), DeducedType<double>(),
                         DeducedType<std::complex<float>>(), DeducedType<std::complex<double>>()}),
            (std::vector{DT_BOOL, DT_FLOAT, DT_DOUBLE, DT_COMPLEX64, DT_COMPLEX128}));
}

TEST_F(Calls, AKernelSeesTheTensorsOfRunOp) {
  const uint16_t x[6] = {};
  double y = 0;
  const std::string op = NewOp([&](CpuKernelContext& ctx) {
    EXPECT_EQ(ctx.GetInputsSize(), 1U);
    EXPECT_EQ(ctx.Input(0)->GetData(), x);
    EXPECT_EQ(ctx.Input(0)->GetDataType(), DT_FLOAT16);
    EXPECT_EQ(ctx.Input(0)->GetDataSize(), sizeof(x));
    EXPECT_EQ(ctx.Input(0)->GetTensorShape()->GetDimSizes(), (DimList{2, 3}));
    *static_cast<double*>(ctx.Output(0)->GetData()) = 2.5;
    return KERNEL_STATUS_OK;
  });
  EXPECT_EQ(RunOp(op, {{DT_FLOAT16, x, {2, 3}}}, {{&y, {}}}), KERNEL_STATUS_OK);
  EXPECT_EQ(y, 2.5);
}

TEST_F(Calls, AttributesKeepTheirKinds) {
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    EXPECT_EQ(ctx.GetAttr("zero")->GetInt(), 0);
    EXPECT_EQ(ctx.GetAttr("size")->GetInt(), 7);
    EXPECT_TRUE(ctx.GetAttr("flag")->GetBool());
    EXPECT_EQ(ctx.GetAttr("scale")->GetFloat(), 0.5F);
    EXPECT_EQ(ctx.GetAttr("literal")->GetString(), "add");
    EXPECT_EQ(ctx.GetAttr("view")->GetString(), "mul");
    EXPECT_EQ(ctx.GetAttr("type")->GetDataType(), DT_INT8);
    EXPECT_EQ(ctx.GetAttr("list")->GetListInt(), (DimList{1, 2}));
    return 77U;
  });
  const std::vector<Attribute> attrs = {{"zero", 0},       {"size", size_t{7}},    {"flag", true},
                                        {"scale", 0.5},    {"literal", "add"},     {"view", std::string_view("mul")},
                                        {"type", DT_INT8}, {"list", DimList{1, 2}}};
  EXPECT_EQ(RunOp(op, {}, {}, attrs), 77U);
}

TEST_F(Calls, ARepeatedAttributeIsRefused) {
  const std::string op = NewOp(Succeed);
  EXPECT_EQ(RunOp(op, {}, {}, {{"axis", 0}, {"axis", 1}}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), op + ": attribute axis is given twice");
}

TEST_F(Calls, InferOpUsesTheFirstRuleRegistered) {
  const std::string op = NewOpName();
  ASSERT_TRUE(CpuKernelRegister::Instance().RegisterShapeRule(op, 2, CopyShape));
  std::string warning;
  SetLogSink(LogLevel::kWarning, [&](LogLevel, std::string_view text) { warning = text; });
  EXPECT_TRUE(CpuKernelRegister::Instance().RegisterShapeRule(op, 1, Succeed));
  SetLogSink(LogLevel::kOff, nullptr);
  EXPECT_EQ(warning, op + ": a shape rule of this name is registered already, and stays");
  std::vector<TensorSpec> outputs(5);
  ASSERT_EQ(InferOp(op, {{DT_INT16, nullptr, {4, -1}}}, {}, &outputs), KERNEL_STATUS_OK);
  ASSERT_EQ(outputs.size(), 2U);
  EXPECT_EQ(outputs[0].dtype, DT_INT16);
  EXPECT_EQ(outputs[0].dims, (DimList{4, -1}));
  EXPECT_EQ(outputs[1].dtype, DT_UNDEFINED);
  EXPECT_EQ(outputs[1].dims, DimList{-2});
}

TEST_F(Calls, AFailedInferOpLeavesItsOutputs) {
  const std::string op = NewOpName();
  CpuKernelRegister::Instance().RegisterShapeRule(op, 2, [](CpuKernelContext&) {
    ReportError("no shape fits");
    return KERNEL_STATUS_PARAM_INVALID;
  });
  std::vector<TensorSpec> outputs(5);
  EXPECT_EQ(InferOp(op, {}, {}, &outputs), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "no shape fits");
  EXPECT_EQ(outputs.size(), 5U);
  EXPECT_EQ(InferOp(op, {}, {}, nullptr), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_PRED2(Contains, LastErrorMessage(), "outputs is null");
}

TEST_F(Calls, InferShapeHoldsANodeToItsRulesOutputCount) {
  const std::string op = NewOpName();
  CpuKernelRegister::Instance().RegisterShapeRule(op, 1, CopyShape);
  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder(node.get(), "", op).Input({"x", DT_INT8, {3}, nullptr});
  CpuKernelContext ctx(HOST);
  ctx.Init(node.get());
  EXPECT_EQ(CpuKernelRegister::Instance().InferShape(ctx), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), op + ": needs 1 output, but has 0");

  const auto output = node->AddOutputs();
  ctx.Init(node.get());
  EXPECT_EQ(CpuKernelRegister::Instance().InferShape(ctx), KERNEL_STATUS_OK);
  EXPECT_EQ(output->GetTensorShape()->GetDimSizes(), DimList{3});
}

TEST_F(Calls, InferenceSaysWhenAKernelHasNoRule) {
  std::vector<TensorSpec> outputs;
  EXPECT_EQ(InferOp(NewOp(Succeed), {}, {}, &outputs), KERNEL_STATUS_INNER_ERROR);
  EXPECT_PRED2(Contains, LastErrorMessage(), "has a kernel but no shape rule");
}

TEST_F(Calls, EmptyCreatorsAndRulesAreRefused) {
  const std::string op = NewOpName();
  EXPECT_FALSE(RegistCpuKernel(op, nullptr));
  EXPECT_EQ(LastErrorMessage(), op + ": the kernel's creator is empty");
  EXPECT_FALSE(CpuKernelRegister::Instance().RegisterShapeRule(op, 1, nullptr));
  EXPECT_EQ(LastErrorMessage(), op + ": the shape rule is empty");
  ASSERT_TRUE(RegistCpuKernel(op, [] { return nullptr; }));
  EXPECT_EQ(RunOp(op, {}, {}), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage(), op + ": the kernel's creator returned null");
}

TEST_F(Calls, APreparedContextRerunsOnNewData) {
  int32_t x[2][3] = {{1, 2, 0}, {0, 2, 1}};
  std::vector<int32_t> y(3);
  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder(node.get(), "", ops::kInvertPermutation)
      .Input({"x", DT_INT32, {3}, x[0]})
      .Output({"y", DT_INT32, {3}, y.data()});
  CpuKernelContext ctx(HOST);
  ctx.Init(node.get());
  EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK);
  EXPECT_EQ(y, (std::vector{2, 0, 1}));
  ctx.Input(0)->SetData(x[1]);
  EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK);
  EXPECT_EQ(y, (std::vector{0, 2, 1}));
}

TEST_F(Registry, ListsEachOpOnceInOrder) {
  RegistCpuKernel("Mine", KernelOf(Succeed));
  RegistCpuKernel(ops::kLinSpace, KernelOf(Succeed));
  CpuKernelRegister::Instance().RegisterShapeRule("RuleWithoutKernel", 1, Succeed);
  const std::vector<std::string> names = CpuKernelRegister::Instance().OpNames();
  EXPECT_EQ(std::adjacent_find(names.begin(), names.end(), std::greater_equal<>()), names.end());
  for (const char* name : {"Mine", ops::kLinSpace, ops::kScatterElements})
    EXPECT_EQ(std::count(names.begin(), names.end(), name), 1) << name;
  EXPECT_EQ(std::count(names.begin(), names.end(), "RuleWithoutKernel"), 0);
}

TEST_F(Registry, AnUnknownOpsErrorListsTheKnownOnes) {
  EXPECT_EQ(RunOp("linspace", {}, {}), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage().rfind("linspace: unknown op; the name must be ", 0), 0U);
  for (const std::string& name : CpuKernelRegister::Instance().OpNames())
    EXPECT_PRED2(Contains, LastErrorMessage(), name);
}

TEST_F(Registry, AUsersKernelAndRuleReplaceBuiltInOnes) {
  RegistCpuKernel(ops::kLinSpace, KernelOf([](CpuKernelContext&) { return 77U; }));
  CpuKernelRegister::Instance().RegisterShapeRule(ops::kLinSpace, 1, [](CpuKernelContext&) { return 78U; });
  std::vector<TensorSpec> outputs;
  EXPECT_EQ(RunOp(ops::kLinSpace, {}, {}), 77U);
  EXPECT_EQ(InferOp(ops::kLinSpace, {}, {}, &outputs), 78U);
}

}  // namespace
}  // namespace aicpu
