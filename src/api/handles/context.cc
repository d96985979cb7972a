#include "api/handles/state.h"

namespace aicpu {

using lib_impl::Access;

CpuKernelContext::CpuKernelContext(DeviceType type)
    : device_(std::make_shared<Device>(Device{{{}, type}})), state_(std::make_unique<State>()) {}

CpuKernelContext::~CpuKernelContext() = default;

uint32_t CpuKernelContext::Init(NodeDef* node) {
  return lib_impl::Guarded("CpuKernelContext::Init", [&] {
    if (node == nullptr) lib_impl::Refuse({"the node is null"});
    auto state = std::make_unique<State>();
    static_cast<lib_impl::Node&>(*state) = Access::StateOf(*node);
    state->kept_call.Reserve(state->inputs.size() + state->outputs.size());
    state_ = std::move(state);
    return KERNEL_STATUS_OK;
  });
}

std::string CpuKernelContext::GetOpType() const { return state_->op; }
uint32_t CpuKernelContext::GetInputsSize() const { return static_cast<uint32_t>(state_->inputs.size()); }
uint32_t CpuKernelContext::GetOutputsSize() const { return static_cast<uint32_t>(state_->outputs.size()); }

Tensor* CpuKernelContext::Input(uint32_t index) const {
  return index < state_->inputs.size() ? state_->inputs[index].get() : nullptr;
}

Tensor* CpuKernelContext::Output(uint32_t index) const {
  return index < state_->outputs.size() ? state_->outputs[index].get() : nullptr;
}

AttrValue* CpuKernelContext::GetAttr(const std::string& name) const {
  const auto found = state_->attrs.find(name);
  return found != state_->attrs.end() ? found->second.get() : nullptr;
}

std::vector<Attribute> AttributesOf(const CpuKernelContext& ctx) {
  std::vector<Attribute> attrs;
  for (const auto& [name, attr] : Access::StateOf(ctx).attrs) attrs.emplace_back(name, nullptr).value = ValueOf(*attr);
  return attrs;
}

void CpuKernelContext::SetExecutor(Executor* executor) {
  if (device_ != nullptr) device_->executor = executor;
}

void CpuKernelContext::SetScratch(std::pmr::memory_resource* memory, size_t limit) {
  if (device_ == nullptr) return;
  device_->scratch_memory = memory;
  device_->scratch_limit = limit;
}

}  // namespace aicpu
