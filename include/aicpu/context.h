#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>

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

}  // namespace aicpu
