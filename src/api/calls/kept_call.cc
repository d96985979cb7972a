#include "api/calls/kept_call.h"

#include "api/handles/state.h"

namespace aicpu::lib_impl {

bool KeptCall::WatchNode(const Node& node) {
  bool sees_all = true;
  const auto watch = [&](const Tensor& tensor, Call::Binding& binding) {
    const auto& state = Access::StateOf(tensor);
    tensors_.push_back({&state.data, &binding});
    sees_all &= state.revision.count == node.revision.count;
    sees_all &= Access::StateOf(*state.shape).revision.count == node.revision.count;
  };
  tensors_.clear();
  // Call checks the last tensor to be moved first, so this order makes it name the first faulty input.
  for (size_t i = call_->output_count(); i-- > 0;) watch(*node.outputs[i], call_->output_binding(i));
  const size_t inputs = std::min(call_->input_count(), node.inputs.size());  // optional ones may be left off
  for (size_t i = inputs; i-- > 0;) watch(*node.inputs[i], call_->input_binding(i));
  for (const auto& [name, attr] : node.attrs) sees_all &= Access::StateOf(*attr).revision.count == node.revision.count;
  return sees_all;
}

}  // namespace aicpu::lib_impl
