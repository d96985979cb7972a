#pragma once

#include <gtest/gtest.h>

#include "cpu_kernel_utils.h"
#include "node_def_builder.h"

namespace aicpu::test {

using Dims = std::vector<int64_t>;

// A node under construction, and a context for it.
class Node {
 public:
  explicit Node(const std::string& op = "Op", DeviceType device = HOST) : build(def.get(), "name", op), ctx_(device) {}

  // Sees what has been built so far.
  CpuKernelContext& Context() {
    EXPECT_EQ(ctx_.Init(def.get()), KERNEL_STATUS_OK);
    return ctx_;
  }

  uint32_t Run() { return CpuKernelRegister::Instance().RunCpuKernel(Context()); }

  std::shared_ptr<NodeDef> def = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder build;

 private:
  CpuKernelContext ctx_;
};

inline std::shared_ptr<Tensor> TensorOf(const Dims& dims) {
  auto tensor = CpuKernelUtils::CreateNodeDef()->AddInputs();
  tensor->GetTensorShape()->SetDimSizes(dims);
  return tensor;
}

// Runs `compute` as the Compute of a registered kernel.
inline uint32_t RunAsKernel(const std::function<uint32_t(CpuKernelContext&)>& compute) {
  static const std::function<uint32_t(CpuKernelContext&)>* current = nullptr;
  struct Kernel : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override { return (*current)(ctx); }
  };
  RegistCpuKernel("RunAsKernel", [] { return MakeShared<Kernel>(); });
  current = &compute;
  return Node("RunAsKernel").Run();
}

}  // namespace aicpu::test
