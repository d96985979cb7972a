#include "aicpu/registry.h"

#include <algorithm>
#include <atomic>

#include "aicpu/lib_impl/binding.h"
#include "aicpu/logging.h"
#include "api/lookup.h"
#include "api/name_table.h"

namespace aicpu {
namespace lib_impl {
namespace {

NameTable<KERNEL_CREATOR_FUN> user_kernels;
NameTable<ShapeRule> user_shape_rules;
std::atomic<void (*)(const std::string&, bool)> kernel_watcher{nullptr};

}  // namespace

void WatchKernels(void (*watcher)(const std::string&, bool)) noexcept { kernel_watcher = watcher; }

const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op) { return user_kernels.Find(op); }
const ShapeRule* FindUserShapeRule(std::string_view op) { return user_shape_rules.Find(op); }

void RegisterSchemaRule(const std::string& op, const std::function<uint32_t(CpuKernelContext&)>& rule) {
  user_shape_rules.Insert(op, {std::nullopt, rule});
}

}  // namespace lib_impl

using lib_impl::Guarded;

bool RegistCpuKernel(const std::string& op, const KERNEL_CREATOR_FUN& creator) {
  const auto insert = [&] {
    if (!creator) lib_impl::Refuse({"the kernel's creator is empty"});
    const bool is_first = lib_impl::user_kernels.Insert(op, creator);
    if (const auto watcher = lib_impl::kernel_watcher.load()) watcher(op, is_first);
    if (!is_first) {
      WriteLog(LogLevel::kWarning, lib_impl::Text({op, ": a kernel of this name is registered already, and stays"}));
    }
    ++lib_impl::user_kernel_count;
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
    if (!lib_impl::user_shape_rules.Insert(op, {output_count, rule})) {
      WriteLog(LogLevel::kWarning,
               lib_impl::Text({op, ": a shape rule of this name is registered already, and stays"}));
    }
    return KERNEL_STATUS_OK;
  };
  return Guarded(op, insert) == KERNEL_STATUS_OK;
}

bool CpuKernelRegister::IsRegisteredV2(const std::string& op) const {
  return lib_impl::FindUserKernel(op) != nullptr || lib_impl::FindBuiltinOp(op) != nullptr;
}

std::vector<std::string> CpuKernelRegister::OpNames() const {
  std::vector<std::string> names = lib_impl::user_kernels.Names();
  for (std::string& name : lib_impl::BuiltinOpNames()) names.push_back(std::move(name));
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

}  // namespace aicpu
