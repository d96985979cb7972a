#include "api/dispatch.h"

#include "aicpu/registry.h"
#include "api/lookup.h"

namespace aicpu::lib_impl {
namespace {

uint32_t RunUserKernel(const KERNEL_CREATOR_FUN& creator, Request& request) {
  const CancellationDeferred deferred;
  uint32_t status = KERNEL_STATUS_OK;
  request.WithContext(Mode::kRun, [&](CpuKernelContext& ctx) {
    const std::shared_ptr<CpuKernel> kernel = creator();
    if (kernel == nullptr) Fail({"the kernel's creator returned null"});
    status = kernel->Compute(ctx);
  });
  return status;
}

uint32_t ApplyUserRule(const ShapeRule& rule, Request& request) {
  const size_t wanted = rule.output_count;
  request.ExpectOutputs(wanted);
  if (request.output_count() != wanted) {
    Refuse({"needs ", wanted, wanted == 1 ? " output" : " outputs", ", but has ", request.output_count()});
  }
  const CancellationDeferred deferred;
  uint32_t status = KERNEL_STATUS_OK;
  request.WithContext(Mode::kInfer, [&](CpuKernelContext& ctx) { status = rule.infer(ctx); });
  return status;
}

const BuiltinOp& RequireBuiltinOp(std::string_view op) {
  if (const BuiltinOp* builtin = FindBuiltinOp(op)) return *builtin;
  if (FindUserKernel(op) != nullptr) {
    Fail({"the op has a kernel but no shape rule; give it one with RegisterShapeRule"});
  }
  Fail({"unknown op; the name must be ", OneOf(CpuKernelRegister::Instance().OpNames())});
}

}  // namespace

uint32_t Dispatch(std::string_view op, Mode mode, Request& request, std::optional<Call>& call) {
  if (mode == Mode::kRun) {
    if (const KERNEL_CREATOR_FUN* creator = FindUserKernel(op)) return RunUserKernel(*creator, request);
  } else if (const ShapeRule* rule = FindUserShapeRule(op)) {
    return ApplyUserRule(*rule, request);
  }
  const BuiltinOp& builtin = RequireBuiltinOp(op);
  if (mode == Mode::kInfer) request.ExpectOutputs(builtin.schema.outputs.size());
  call.emplace(builtin, mode, request).Execute(request.host());
  for (size_t i = 0; i < call->output_count() && call->sized_outputs(); ++i) {
    request.SetOutputSpec(i, call->output(i).dtype, call->output(i).dims);
  }
  return KERNEL_STATUS_OK;
}

}  // namespace aicpu::lib_impl
