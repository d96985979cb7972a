#include "api/context_call.h"

#include <algorithm>
#include <utility>

#include "api/lookup.h"
#include "api/state.h"

namespace aicpu::lib_impl {
namespace {

constexpr uint64_t kUnchecked = UINT64_MAX;

Workers WorkersOf(const CpuKernelContext& ctx) {
  const Device* device = Access::DeviceOf(ctx);
  if (device == nullptr) Fail({"the context has no device"});
  return {device->type, device->executor};
}

TensorView ViewOf(const Tensor& tensor) {
  const auto& state = Access::StateOf(tensor);
  return {state.dtype, state.data, state.data_size, Access::DimsOf(tensor)};
}

void BindAndCheck(const Node& node, Call& call) {
  for (size_t i = 0; i < call.input_count(); ++i) call.BindInput(i, ViewOf(*node.inputs[i]));
  for (size_t i = 0; i < call.output_count(); ++i) call.BindOutput(i, ViewOf(*node.outputs[i]));
  for (const auto& [name, attr] : node.attrs) call.BindAttr(name, Access::StateOf(*attr).value);
  call.Check();
}

using Revisions = std::vector<std::shared_ptr<const uint64_t>>;

void CollectRevisions(const Node& node, Revisions& revisions) {
  revisions.clear();
  for (const auto* tensors : {&node.inputs, &node.outputs}) {
    for (const auto& tensor : *tensors) {
      revisions.push_back(Access::RevisionOf(*tensor));
      revisions.push_back(Access::RevisionOf(*Access::StateOf(*tensor).shape));
    }
  }
  for (const auto& [name, attr] : node.attrs) revisions.emplace_back(attr, &Access::StateOf(*attr).revision);
}

// None ever falls, so the sum changes if any does.
uint64_t Sum(const Revisions& revisions) {
  uint64_t sum = 0;
  for (const auto& revision : revisions) sum += *revision;
  return sum;
}

void Rebind(const Node& node, Call& call) {
  for (size_t i = 0; i < call.input_count(); ++i) {
    const auto& tensor = Access::StateOf(*node.inputs[i]);
    call.MoveInput(i, tensor.data, tensor.data_size);
  }
  for (size_t i = 0; i < call.output_count(); ++i) {
    const auto& tensor = Access::StateOf(*node.outputs[i]);
    call.MoveOutput(i, tensor.data, tensor.data_size);
  }
}

void StoreOutputSpecs(const Call& call, const Node& node) {
  for (size_t i = 0; i < call.output_count(); ++i) {
    const TensorView& result = call.output(i);
    node.outputs[i]->SetDataType(result.dtype);
    auto& shape = Access::StateOf(*Access::StateOf(*node.outputs[i]).shape);
    if (std::equal(shape.dims.begin(), shape.dims.end(), result.dims.begin(), result.dims.end())) continue;
    ++shape.revision;
    shape.dims.assign(result.dims.begin(), result.dims.end());  // SetDimSizes would need a vector to be allocated
  }
}

}  // namespace

uint32_t RunBuiltin(CpuKernelContext& ctx) {
  auto& state = Access::StateOf(ctx);
  uint64_t revision = Sum(state.revisions);
  // Marked as unchecked until the run has succeeded.
  if (std::exchange(state.checked_revision, kUnchecked) == revision && state.checked_call) {
    Rebind(state, *state.checked_call);
    state.checked_call->SetWorkers(WorkersOf(ctx));
  } else {
    CollectRevisions(state, state.revisions);
    revision = Sum(state.revisions);
    const BuiltinOp& op = RequireBuiltinOp(state.op);
    BindAndCheck(state, state.checked_call.emplace(op, Call::Mode::kRun, WorkersOf(ctx), state.inputs.size(),
                                                   state.outputs.size()));
  }
  state.checked_call->Execute();
  if (state.checked_call->sized_outputs()) StoreOutputSpecs(*state.checked_call, state);
  state.checked_revision = revision;
  return KERNEL_STATUS_OK;
}

uint32_t InferBuiltin(CpuKernelContext& ctx) {
  const Node& node = Access::StateOf(ctx);
  Call call(RequireBuiltinOp(node.op), Call::Mode::kInfer, WorkersOf(ctx), node.inputs.size(), node.outputs.size());
  BindAndCheck(node, call);
  call.Execute();
  StoreOutputSpecs(call, node);
  return KERNEL_STATUS_OK;
}

}  // namespace aicpu::lib_impl
