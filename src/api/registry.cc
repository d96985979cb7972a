#include "aicpu/registry.h"

#include <algorithm>

#include "api/lookup.h"
#include "api/name_table.h"

namespace aicpu {
namespace lib_impl {
namespace {

NameTable<KERNEL_CREATOR_FUN> user_kernels;
NameTable<ShapeRule> user_shape_rules;

}  // namespace

const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op) { return user_kernels.Find(op); }
const ShapeRule* FindUserShapeRule(std::string_view op) { return user_shape_rules.Find(op); }

}  // namespace lib_impl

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
