// How to write a kernel of your own and register it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "aicpu/context.h"
#include "aicpu/export.h"

namespace aicpu {

// Each run makes a new kernel object, so a kernel may keep one run's state in its members.
class AICPU_API CpuKernel {
 public:
  virtual uint32_t Compute(CpuKernelContext& ctx) = 0;
  virtual ~CpuKernel() = default;
};

using KERNEL_CREATOR_FUN = std::function<std::shared_ptr<CpuKernel>()>;

// Safe from any thread and during static initialization. A kernel replaces a built-in op of the same name. Among
// registered kernels the first stays, and a later one gets true and a logged warning.
// False if `creator` is empty or memory ran out.
AICPU_API bool RegistCpuKernel(const std::string& op, const KERNEL_CREATOR_FUN& creator);
// The same, under CANN's other name.
AICPU_API bool RegistCpuKernelV2(const std::string& op, const KERNEL_CREATOR_FUN& creator);

template <typename T, typename... Args>
std::shared_ptr<T> MakeShared(Args&&... args) {
  return std::make_shared<T>(std::forward<Args>(args)...);
}

}  // namespace aicpu

// At namespace scope: REGISTER_CPU_KERNEL(kMyOp, MyKernel); the value of `op` is the op's name.
#define REGISTER_CPU_KERNEL(op, ...)                                                            \
  [[maybe_unused]] static const bool AICPU_UNIQUE_NAME(__COUNTER__) = ::aicpu::RegistCpuKernel( \
      (op), []() -> std::shared_ptr<::aicpu::CpuKernel> { return std::make_shared<__VA_ARGS__>(); })
#define REGISTER_CPU_KERNELV2 REGISTER_CPU_KERNEL

// Two steps, so that __COUNTER__ expands before it is pasted.
#define AICPU_UNIQUE_NAME(counter) AICPU_PASTE_NAME(counter)
#define AICPU_PASTE_NAME(counter) aicpu_registration_##counter
