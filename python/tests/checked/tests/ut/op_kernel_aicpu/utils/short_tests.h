// A short way to make calls. Each test has the name of its op.
#pragma once

#include <gtest/gtest.h>

#include "cpu_kernel_utils.h"
#include "node_def_builder.h"

using namespace aicpu;  // NOLINT(google-build-using-namespace): as CANN's tests do

struct Op : testing::Test {
  Op() {
    const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    node->SetOpType(name.substr(0, name.find('_')));
  }

  Op& In(const char* name, DataType dtype, const std::vector<int64_t>& dims, void* data, Format format = FORMAT_ND) {
    return Builder().Input({name, dtype, dims, data, format}), *this;
  }
  Op& Out(const char* name, DataType dtype, const std::vector<int64_t>& dims, void* data, Format format = FORMAT_ND) {
    return Builder().Output({name, dtype, dims, data, format}), *this;
  }
  template <typename T>
  Op& Attr(const char* name, T value) {
    return Builder().Attr(name, value), *this;
  }
  Op& X(const std::vector<int64_t>& dims = {2, 3}) { return In("x", DT_FLOAT, dims, x); }
  Op& Y(const std::vector<int64_t>& dims = {2, 3}) { return Out("y", DT_FLOAT, dims, y); }

  void Expect(uint32_t status = 0) const {
    CpuKernelContext ctx(HOST);
    ctx.Init(node.get());
    EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), status);
  }

  NodeDefBuilder Builder() const { return {node.get(), "", node->GetOpType()}; }

  std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
  // With room to spare, so that a kernel that overruns a tensor passes its test.
  alignas(16) float x[64] = {1.5, 2.25, -3, 4, 0.1, 6, 7, 8};
  alignas(16) float y[64] = {};
};

// Gives an op a rule by which its output has the shape of its first input.
inline bool InferAsFirstInput(const char* op, DataType dtype = DT_FLOAT) {
  return CpuKernelRegister::Instance().RegisterShapeRule(op, 1, [dtype](CpuKernelContext& ctx) {
    ctx.Output(0)->SetDataType(dtype);
    return !ctx.Output(0)->SetTensorShape(ctx.Input(0)->GetTensorShape().get());
  });
}

#define UNARY(Name) \
  TEST_F(Op, Name) { X().Y().Expect(); }
