// What the three inference contexts share. A plain index counts tensors, and a `port` counts the proto's inputs.
// What is absent or out of range is null.
#pragma once

#include "aicpu/cann/exe_graph/runtime/compute_node_info.h"
#include "aicpu/cann/exe_graph/runtime/kernel_run_context.h"

// From GetInput<What>(index), defines the three getters that take a port.
#define AICPU_GETTERS_BY_PORT(What)                                                                    \
  auto GetDynamicInput##What(size_t port, size_t k) const { return GetInput##What(IndexOf(port, k)); } \
  auto GetRequiredInput##What(size_t port) const { return GetDynamicInput##What(port, 0); }            \
  auto GetOptionalInput##What(size_t port) const { return GetDynamicInput##What(port, 0); }

namespace gert {

class KernelContext : public KernelRunContext {
 public:
  // Borrows what `inputs` point to.
  explicit KernelContext(const std::vector<void*>& inputs) : KernelRunContext{inputs.size(), nullptr} {
    for (void* input : inputs) slots_.push_back({{input}});
    for (AsyncAnyValue& slot : slots_) slot_addresses_.push_back(&slot);
    values = slot_addresses_.data();
  }
  KernelContext(const KernelContext&) = delete;
  KernelContext& operator=(const KernelContext&) = delete;

  template <typename T>
  const T* GetInputPointer(size_t index) const {
    return index < input_size ? static_cast<const T*>(values[index]->data.pointer) : nullptr;
  }

 private:
  std::vector<AsyncAnyValue> slots_;
  std::vector<AsyncAnyValue*> slot_addresses_;
};

class ExtendedKernelContext : public KernelContext {
 public:
  ExtendedKernelContext(ComputeNodeInfo node, const std::vector<void*>& inputs)
      : KernelContext(inputs), node_(std::move(node)) {}

  const char* GetNodeType() const { return node_.type.c_str(); }
  const char* GetNodeName() const { return node_.name.c_str(); }
  const RuntimeAttrs* GetAttrs() const { return &node_.attrs; }
  const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return node_.GetInputInstanceInfo(port); }
  size_t GetComputeNodeInputNum() const { return node_.input_descs.size(); }
  size_t GetComputeNodeOutputNum() const { return node_.output_descs.size(); }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    return index < node_.input_descs.size() ? node_.input_descs[index].get() : nullptr;
  }
  AICPU_GETTERS_BY_PORT(Desc)

  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
    return index < node_.output_descs.size() ? &node_.output_descs[index] : nullptr;
  }

 protected:
  size_t IndexOf(size_t port, size_t k) const {
    const AnchorInstanceInfo* run = GetIrInputInstanceInfo(port);
    return run != nullptr && k < run->GetInstanceNum() ? run->GetInstanceStart() + k : SIZE_MAX;
  }

  ComputeNodeInfo node_;
};

}  // namespace gert
