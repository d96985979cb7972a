#include "aicpu/registry.h"

#include <algorithm>

#include "api/context_call.h"
#include "api/lookup.h"
#include "api/name_table.h"
#include "api/state.h"

namespace aicpu {
namespace lib_impl {
namespace {

NameTable<KERNEL_CREATOR_FUN> user_kernels;
NameTable<ShapeRule> user_shape_rules;

}  // namespace

const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op) { return user_kernels.Find(op); }
const ShapeRule* FindUserShapeRule(std::string_view op) { return user_shape_rules.Find(op); }

const BuiltinOp& RequireBuiltinOp(std::string_view op) {
  if (const BuiltinOp* builtin = FindBuiltinOp(op)) return *builtin;
  if (FindUserKernel(op) != nullptr)
    Fail({"the op has a kernel but no shape rule; give it one with RegisterShapeRule"});
  Fail({"unknown op; the name must be ", OneOf(CpuKernelRegister::Instance().OpNames())});
}

uint32_t RunUserKernel(const KERNEL_CREATOR_FUN& creator, CpuKernelContext& ctx) {
  const std::shared_ptr<CpuKernel> kernel = creator();
  if (kernel == nullptr) Fail({"the kernel's creator returned null"});
  return kernel->Compute(ctx);
}

}  // namespace lib_impl

using lib_impl::Access;
using lib_impl::Guarded;

bool RegistCpuKernel(const std::string& op, const KERNEL_CREATOR_FUN& creator) {
  const auto insert = [&] {
    if (!creator) lib_impl::Refuse({"the kernel's creator is empty"});
    lib_impl::user_kernels.Insert(op, creator);
    return KERNEL_STATUS_OK;
  };
  return Guarded(op, insert) == KERNEL_STATUS_OK;
}

bool RegistCpuKernelV2(const std::string& op, const KERNEL_CREATOR_FUN& creator) {
  return RegistCpuKernel(op, creator);
}

CpuKernelRegister& CpuKernelRegister::Instance() {
  static CpuKernelRegister instance;
  return instance;
}

uint32_t CpuKernelRegister::RunCpuKernel(CpuKernelContext& ctx) noexcept {
  const std::string& op = Access::StateOf(ctx).op;
  return Guarded(op, [&] {
    const KERNEL_CREATOR_FUN* creator = lib_impl::FindUserKernel(op);
    return creator != nullptr ? lib_impl::RunUserKernel(*creator, ctx) : lib_impl::RunBuiltin(ctx);
  });
}

uint32_t CpuKernelRegister::InferShape(CpuKernelContext& ctx) noexcept {
  const std::string& op = Access::StateOf(ctx).op;
  return Guarded(op, [&] {
    const lib_impl::ShapeRule* rule = lib_impl::FindUserShapeRule(op);
    if (rule == nullptr) return lib_impl::InferBuiltin(ctx);
    if (ctx.GetOutputsSize() != rule->output_count) {
      lib_impl::Refuse({"needs ", int64_t{rule->output_count}, rule->output_count == 1 ? " output" : " outputs",
                        ", but has ", int64_t{ctx.GetOutputsSize()}});
    }
    return rule->infer(ctx);
  });
}

bool CpuKernelRegister::RegisterShapeRule(const std::string& op, uint32_t output_count,
                                          const std::function<uint32_t(CpuKernelContext&)>& rule) {
  const auto insert = [&] {
    if (!rule) lib_impl::Refuse({"the shape rule is empty"});
    lib_impl::user_shape_rules.Insert(op, {output_count, rule});
    return KERNEL_STATUS_OK;
  };
  return Guarded(op, insert) == KERNEL_STATUS_OK;
}

std::vector<std::string> CpuKernelRegister::OpNames() const {
  std::vector<std::string> names = lib_impl::user_kernels.Names();
  for (std::string& name : lib_impl::BuiltinOpNames()) names.push_back(std::move(name));
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace aicpu
