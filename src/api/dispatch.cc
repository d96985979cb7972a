#include "api/dispatch.h"

#include <algorithm>

#include "aicpu/registry.h"
#include "api/lookup.h"
#include "api/state.h"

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

std::optional<size_t> DeclaredOutputCount(std::string_view op) {
  const std::shared_ptr<const OpSchema> schema = FindSchema(op);
  const auto is_dynamic = [](const OpSchema::Port& port) { return port.arity == OpSchema::Arity::kDynamic; };
  if (schema == nullptr || std::any_of(schema->outputs.begin(), schema->outputs.end(), is_dynamic)) return std::nullopt;
  return schema->outputs.size();
}

uint32_t ApplyUserRule(std::string_view op, const ShapeRule& rule, Request& request) {
  request.ExpectOutputs(rule.output_count ? *rule.output_count : DeclaredOutputCount(op));
  if (const size_t wanted = rule.output_count.value_or(request.output_count()); request.output_count() != wanted) {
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
    Fail({"the op has a kernel but no shape rule; give it one with RegisterShapeRule or IMPL_OP_INFERSHAPE"});
  }
  Fail({"unknown op; the name must be ", OneOf(CpuKernelRegister::Instance().OpNames())});
}

}  // namespace

uint32_t Dispatch(std::string_view op, Mode mode, Request& request, std::optional<Call>& call) {
  if (mode == Mode::kRun) {
    if (const KERNEL_CREATOR_FUN* creator = FindUserKernel(op)) return RunUserKernel(*creator, request);
  } else if (const ShapeRule* rule = FindUserShapeRule(op)) {
    return ApplyUserRule(op, *rule, request);
  }
  return Dispatch(RequireBuiltinOp(op), mode, request, call);
}

uint32_t Dispatch(const BuiltinOp& op, Mode mode, Request& request, std::optional<Call>& call) {
  if (mode == Mode::kInfer) request.ExpectOutputs(op.schema.outputs.size());
  call.emplace(op, mode, request).Execute(request.host());
  for (size_t i = 0; i < call->output_count() && call->sized_outputs(); ++i) {
    request.SetOutputSpec(i, call->output(i).dtype, call->output(i).dims);
  }
  return KERNEL_STATUS_OK;
}

uint32_t BoundScratch(std::string_view op, const Request& request, size_t* bytes) {
  if (bytes == nullptr) Refuse({"the bound on scratch has nowhere to go: bytes is null"});
  *bytes = FindUserKernel(op) != nullptr
               ? request.ScratchForContext()
               : Call(RequireBuiltinOp(op), Mode::kBound, request).BoundScratch(request.host());
  return KERNEL_STATUS_OK;
}

const Attribute::Value& ValueForBuiltin(std::string_view op, std::string_view name, const AttrValue& attr) {
  const BuiltinOp* builtin = Access::StateOf(attr).rest.index() > 0 ? FindBuiltinOp(op) : nullptr;
  for (const AttrSpec& spec : builtin != nullptr ? builtin->schema.attrs : Span<AttrSpec>()) {
    if (spec.name == name) Refuse({"attribute ", name, " cannot be ", NameOf(KindOf(attr))});
  }
  return Access::StateOf(attr).value;
}

}  // namespace aicpu::lib_impl
