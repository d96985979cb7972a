// The entry points that take a CpuKernelContext.
#include "aicpu/registry.h"
#include "api/handles/state.h"
#include "api/registry/lookup.h"

namespace aicpu {
namespace lib_impl {
namespace {

View ViewOf(const Tensor& tensor) {
  const auto& state = Access::StateOf(tensor);
  return {state.dtype, state.data, Access::DimsOf(tensor), /*strides=*/{}, state.data_size};
}

class NodeArguments final : public Arguments {
 public:
  explicit NodeArguments(const Node& node) : node_(node) {}

  size_t input_count() const override { return node_.inputs.size(); }
  size_t output_count() const override { return node_.outputs.size(); }
  View input(size_t i) const override { return ViewOf(*node_.inputs[i]); }
  View output(size_t i) const override { return ViewOf(*node_.outputs[i]); }
  Leniency leniency() const override { return Leniency::kCann; }

  void ForEachAttr(AttrVisitor visit) const override {
    for (const auto& [name, attr] : node_.attrs) visit(name, ValueOf(*attr));
  }

 private:
  const Node& node_;
};

void SetSpec(Tensor& tensor, const View& spec) {
  tensor.SetDataType(spec.dtype);
  auto& shape = Access::StateOf(*Access::StateOf(tensor).shape);
  if (Dims(shape.dims) == spec.dims) return;
  shape.revision.Advance();
  shape.dims.assign(spec.dims.begin(), spec.dims.end());  // SetDimSizes would need a vector to be allocated
}

// Runs or infers. The call is left in `call`, from where it can be executed again.
uint32_t ExecuteBuiltin(const BuiltinOp& op, Mode mode, CpuKernelContext& ctx, std::optional<Call>& call) {
  call.emplace(op, mode, NodeArguments(Access::StateOf(ctx))).Execute(HostOf(ctx));
  for (size_t i = 0; i < call->output_count() && call->sized_outputs(); ++i) SetSpec(*ctx.Output(i), call->output(i));
  return KERNEL_STATUS_OK;
}

[[gnu::noinline]] uint32_t RunAnew(CpuKernelContext& ctx) {
  auto& state = Access::StateOf(ctx);
  return state.kept_call.RunAnew(state, state.revision, [&](std::optional<Call>& call) {
    if (const KERNEL_CREATOR_FUN* creator = FindUserKernel(state.op)) return RunUserKernel(*creator, ctx);
    return ExecuteBuiltin(RequireBuiltinOp(state.op), Mode::kRun, ctx, call);
  });
}

class BuiltinKernel final : public CpuKernel {
 public:
  explicit BuiltinKernel(const BuiltinOp& op) : op_(op) {}

  uint32_t Compute(CpuKernelContext& ctx) override {
    std::optional<Call> call;
    return Guarded(op_.schema.name, [&] { return ExecuteBuiltin(op_, Mode::kRun, ctx, call); });
  }

 private:
  const BuiltinOp& op_;
};

}  // namespace
}  // namespace lib_impl

using lib_impl::Access;
using lib_impl::Guarded;
using lib_impl::Mode;

std::shared_ptr<CpuKernel> CpuKernelRegister::GetCpuKernel(const std::string& op) {
  if (const KERNEL_CREATOR_FUN* creator = lib_impl::FindUserKernel(op)) return (*creator)();
  const lib_impl::BuiltinOp* builtin = lib_impl::FindBuiltinOp(op);
  return builtin != nullptr ? std::make_shared<lib_impl::BuiltinKernel>(*builtin) : nullptr;
}

uint32_t CpuKernelRegister::RunCpuKernel(CpuKernelContext& ctx) noexcept {
  auto& state = Access::StateOf(ctx);
  return Guarded(state.op, [&] {
    const Device* device = Access::DeviceOf(ctx);
    return device != nullptr && state.kept_call.Rerun(state.revision, *device) ? KERNEL_STATUS_OK
                                                                               : lib_impl::RunAnew(ctx);
  });
}

uint32_t CpuKernelRegister::ScratchBound(CpuKernelContext& ctx, size_t* bytes) noexcept {
  const lib_impl::Node& node = Access::StateOf(ctx);
  return Guarded(node.op, [&] {
    if (bytes == nullptr) lib_impl::Refuse({"the bound on scratch has nowhere to go: bytes is null"});
    if (lib_impl::FindUserKernel(node.op) != nullptr) {
      *bytes = 0;
    } else {
      lib_impl::Call call(lib_impl::RequireBuiltinOp(node.op), Mode::kBound, lib_impl::NodeArguments(node));
      *bytes = call.BoundScratch(lib_impl::HostOf(ctx));
    }
    return KERNEL_STATUS_OK;
  });
}

uint32_t CpuKernelRegister::InferShape(CpuKernelContext& ctx) noexcept {
  const std::string& op = Access::StateOf(ctx).op;
  return Guarded(op, [&] {
    if (const lib_impl::ShapeRule* rule = lib_impl::FindUserShapeRule(op)) return ApplyShapeRule(*rule, ctx);
    std::optional<lib_impl::Call> call;
    return lib_impl::ExecuteBuiltin(lib_impl::RequireBuiltinOp(op), Mode::kInfer, ctx, call);
  });
}

}  // namespace aicpu
