// A kernel with a built-in op's name, and with the C++ names that its author would choose.
#include "cpu_kernel.h"
#include "log.h"
#include "status.h"

namespace aicpu {

const char* const kInvertPermutation = "InvertPermutation";

class InvertPermutation : public CpuKernel {
 protected:
  uint32_t Compute(CpuKernelContext& ctx) override {
    KERNEL_CHECK_NULLPTR(ctx.Output(0), KERNEL_STATUS_PARAM_INVALID, "no output")
    *static_cast<int32_t*>(ctx.Output(0)->GetData()) = 42;
    return KERNEL_STATUS_OK;
  }
};

REGISTER_CPU_KERNEL(kInvertPermutation, InvertPermutation);

}  // namespace aicpu
