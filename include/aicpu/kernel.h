// How to write a kernel of your own and register it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <string>
#include <utility>

#include "aicpu/attr_value.h"
#include "aicpu/export.h"
#include "aicpu/tensor.h"
#include "aicpu/types.h"

namespace aicpu {

class Device;
class Executor;
class NodeDef;

// What a kernel sees of its node. Prepare it once and run it many times, from one thread at a time.
class AICPU_API CpuKernelContext {
 public:
  explicit CpuKernelContext(DeviceType type);
  CpuKernelContext(const CpuKernelContext&) = delete;
  CpuKernelContext& operator=(const CpuKernelContext&) = delete;
  ~CpuKernelContext();

  // Shares the node's tensors and attributes, so that a change to one shows on both sides. The context keeps them
  // alive. Fails only on a null node or for lack of memory.
  uint32_t Init(NodeDef* node);

  std::string GetOpType() const;
  // These three are null if there is no such tensor or attribute.
  Tensor* Input(uint32_t index) const;
  Tensor* Output(uint32_t index) const;
  AttrValue* GetAttr(const std::string& name) const;
  uint32_t GetInputsSize() const;
  uint32_t GetOutputsSize() const;

  // Runs this context's shards on the host's own threads. The executor is borrowed; null restores the library's pool.
  void SetExecutor(Executor* executor);
  // As the members of CallOptions: where the scratch of this context's runs comes from, and how much they may take.
  void SetScratch(std::pmr::memory_resource* memory, size_t limit = 0);

 private:
  friend struct lib_impl::Access;
  struct State;

  std::shared_ptr<Device> device_;  // tests written for CANN reach this member by its name and type
  std::unique_ptr<State> state_;
};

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
