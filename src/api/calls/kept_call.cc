#include "api/calls/kept_call.h"

#include "api/handles/state.h"

namespace aicpu::lib_impl {

void KeptCall::Reserve(const Node& node) {
  tensors_.reserve(node.inputs.size() + node.outputs.size());
  attrs_.reserve(node.attrs.size());
}

uint64_t KeptCall::WatchNode(const Node& node) {
  uint64_t revision = 0;
  const auto watch = [&](const Tensor& tensor, Call::Binding& binding) {
    const auto& shape = Access::SharedStateOf(*Access::StateOf(tensor).shape);
    tensors_.push_back({Access::SharedStateOf(tensor), {shape, &shape->revision}, &binding});
    revision += Access::StateOf(tensor).revision + shape->revision;
  };
  tensors_.clear();
  attrs_.clear();
  // Call checks the last tensor to be moved first, so this order makes it name the first faulty input.
  for (size_t i = call_->output_count(); i-- > 0;) watch(*node.outputs[i], call_->output_binding(i));
  const size_t inputs = std::min(call_->input_count(), node.inputs.size());  // optional ones may be left off
  for (size_t i = inputs; i-- > 0;) watch(*node.inputs[i], call_->input_binding(i));
  for (const auto& [name, attr] : node.attrs) revision += *attrs_.emplace_back(attr, &Access::StateOf(*attr).revision);
  return revision;
}

}  // namespace aicpu::lib_impl
