// The entry points that take a context.
#include "aicpu/registry.h"
#include "api/dispatch.h"
#include "api/lookup.h"
#include "api/state.h"

namespace aicpu {
namespace lib_impl {
namespace {

View ViewOf(const Tensor& tensor) {
  const auto& state = Access::StateOf(tensor);
  return {state.dtype, state.data, Access::DimsOf(tensor), /*strides=*/{}, state.data_size};
}

const Host& HostOf(const CpuKernelContext& ctx) {
  const Device* device = Access::DeviceOf(ctx);
  if (device == nullptr) Fail({"the context has no device"});
  return *device;
}

class ContextRequest final : public Request {
 public:
  explicit ContextRequest(CpuKernelContext& ctx) : ctx_(ctx), node_(Access::StateOf(ctx)) {}

  size_t input_count() const override { return node_.inputs.size(); }
  size_t output_count() const override { return node_.outputs.size(); }
  View input(size_t i) const override { return ViewOf(*node_.inputs[i]); }
  View output(size_t i) const override { return ViewOf(*node_.outputs[i]); }
  const Host& host() const override { return HostOf(ctx_); }
  void WithContext(Mode /*mode*/, FunctionRef<CpuKernelContext&> use) override { use(ctx_); }

  void ForEachAttr(AttrVisitor visit) const override {
    for (const auto& [name, attr] : node_.attrs) visit(name, ValueForBuiltin(node_.op, name, *attr));
  }

  void SetOutputSpec(size_t i, DataType dtype, Dims dims) override {
    node_.outputs[i]->SetDataType(dtype);
    auto& shape = Access::StateOf(*Access::StateOf(*node_.outputs[i]).shape);
    if (Dims(shape.dims) == dims) return;
    ++shape.revision;
    shape.dims.assign(dims.begin(), dims.end());  // SetDimSizes would need a vector to be allocated
  }

 private:
  CpuKernelContext& ctx_;
  const Node& node_;
};

[[gnu::noinline]] uint32_t RunAnew(CpuKernelContext& ctx) {
  auto& state = Access::StateOf(ctx);
  ContextRequest request(ctx);
  return state.kept_call.RunAnew(
      state, [&](std::optional<Call>& call) { return Dispatch(state.op, Mode::kRun, request, call); });
}

uint32_t Run(CpuKernelContext& ctx) {
  const Device* device = Access::DeviceOf(ctx);
  return device != nullptr && Access::StateOf(ctx).kept_call.Rerun(*device) ? KERNEL_STATUS_OK : RunAnew(ctx);
}

class BuiltinKernel final : public CpuKernel {
 public:
  explicit BuiltinKernel(const BuiltinOp& op) : op_(op) {}

  uint32_t Compute(CpuKernelContext& ctx) override {
    return Guarded(op_.schema.name, [&] {
      ContextRequest request(ctx);
      std::optional<Call> call;
      return Dispatch(op_, Mode::kRun, request, call);
    });
  }

 private:
  const BuiltinOp& op_;
};

}  // namespace
}  // namespace lib_impl

std::shared_ptr<CpuKernel> CpuKernelRegister::GetCpuKernel(const std::string& op) {
  if (const KERNEL_CREATOR_FUN* creator = lib_impl::FindUserKernel(op)) return (*creator)();
  const lib_impl::BuiltinOp* builtin = lib_impl::FindBuiltinOp(op);
  return builtin != nullptr ? std::make_shared<lib_impl::BuiltinKernel>(*builtin) : nullptr;
}

uint32_t CpuKernelRegister::RunCpuKernel(CpuKernelContext& ctx) noexcept {
  return lib_impl::Guarded(lib_impl::Access::StateOf(ctx).op, [&] { return lib_impl::Run(ctx); });
}

uint32_t CpuKernelRegister::ScratchBound(CpuKernelContext& ctx, size_t* bytes) noexcept {
  const std::string& op = lib_impl::Access::StateOf(ctx).op;
  return lib_impl::Guarded(op, [&] { return BoundScratch(op, lib_impl::ContextRequest(ctx), bytes); });
}

uint32_t CpuKernelRegister::InferShape(CpuKernelContext& ctx) noexcept {
  const std::string& op = lib_impl::Access::StateOf(ctx).op;
  return lib_impl::Guarded(op, [&] {
    lib_impl::ContextRequest request(ctx);
    std::optional<lib_impl::Call> call;
    return Dispatch(op, lib_impl::Mode::kInfer, request, call);
  });
}

}  // namespace aicpu
