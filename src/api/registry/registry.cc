#include "aicpu/registry.h"

#include <algorithm>
#include <atomic>

#include "aicpu/logging.h"
#include "api/registry/lookup.h"
#include "api/registry/name_table.h"

namespace aicpu {
namespace lib_impl {
namespace {

NameTable<KERNEL_CREATOR_FUN> user_kernels;
NameTable<ShapeRule> user_shape_rules;
NameTable<ShapeRule> largest_shape_rules;
std::atomic<void (*)(const std::string&, bool)> kernel_watcher{nullptr};

}  // namespace

const KERNEL_CREATOR_FUN* FindUserKernel(std::string_view op) { return user_kernels.Find(op); }
const ShapeRule* FindUserShapeRule(std::string_view op) { return user_shape_rules.Find(op); }
const ShapeRule* FindLargestShapeRule(std::string_view op) { return largest_shape_rules.Find(op); }

void FailToFind(std::string_view op, const char* lack) {
  if (FindUserKernel(op) != nullptr) Fail(ErrorKind::kUndeclared, {"the op has a kernel but ", lack});
  Fail(ErrorKind::kUnknownOp, {"unknown op; the name must be ", OneOf(CpuKernelRegister::Instance().OpNames())});
}

uint32_t RunUserKernel(const KERNEL_CREATOR_FUN& creator, CpuKernelContext& ctx) {
  const CancellationDeferred deferred;
  const std::shared_ptr<CpuKernel> kernel = creator();
  if (kernel == nullptr) Fail(ErrorKind::kOther, {"the kernel's creator returned null"});
  return kernel->Compute(ctx);
}

uint32_t ApplyShapeRule(const ShapeRule& rule, CpuKernelContext& ctx) {
  if (const size_t given = ctx.GetOutputsSize(), wanted = rule.output_count.value_or(given); given != wanted) {
    Refuse({"needs ", wanted, wanted == 1 ? " output" : " outputs", ", but has ", given});
  }
  const CancellationDeferred deferred;
  return rule.infer(ctx);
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

bool CpuKernelRegister::RegisterShapeRule(const std::string& op, std::optional<uint32_t> output_count,
                                          const std::function<uint32_t(CpuKernelContext&)>& rule) {
  const auto insert = [&] {
    if (!rule) lib_impl::Refuse({"the shape rule is empty"});
    // CANN's registrations have no count, and several files may each make one for the same op.
    if (!lib_impl::user_shape_rules.Insert(op, {output_count, rule}) && output_count) {
      WriteLog(LogLevel::kWarning,
               lib_impl::Text({op, ": a shape rule of this name is registered already, and stays"}));
    }
    return KERNEL_STATUS_OK;
  };
  return Guarded(op, insert) == KERNEL_STATUS_OK;
}

bool CpuKernelRegister::RegisterLargestShapeRule(const std::string& op,
                                                 const std::function<uint32_t(CpuKernelContext&)>& rule) {
  const auto insert = [&] {
    if (!rule) lib_impl::Refuse({"the shape rule is empty"});
    lib_impl::largest_shape_rules.Insert(op, {std::nullopt, rule});
    return KERNEL_STATUS_OK;
  };
  return Guarded(op, insert) == KERNEL_STATUS_OK;
}

void CpuKernelRegister::WatchKernels(void (*watcher)(const std::string&, bool)) noexcept {
  lib_impl::kernel_watcher = watcher;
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
