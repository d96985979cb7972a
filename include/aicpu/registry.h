#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "aicpu/export.h"
#include "aicpu/kernel.h"

namespace aicpu {

// Finds kernels and shape rules by op name. It holds the built-in ops (see ops.h), and whatever was registered.
// Every member is safe from any thread.
class AICPU_API CpuKernelRegister {
 public:
  static CpuKernelRegister& Instance();
  CpuKernelRegister(const CpuKernelRegister&) = delete;
  CpuKernelRegister& operator=(const CpuKernelRegister&) = delete;

  // Returns the kernel's status. An unknown op or an exception gives KERNEL_STATUS_INNER_ERROR.
  uint32_t RunCpuKernel(CpuKernelContext& ctx) noexcept;

  // Overwrites each output's dtype and dims. An input that has elements and null data has an unknown value.
  uint32_t InferShape(CpuKernelContext& ctx) noexcept;

  // The most scratch that RunCpuKernel takes on this context, as ScratchBound in run_op.h.
  uint32_t ScratchBound(CpuKernelContext& ctx, size_t* bytes) noexcept;

  // Gives InferShape and InferOp a rule for an op with `output_count` outputs. The rule sets their dtypes and dims.
  // It replaces a built-in rule; among registered rules the first stays. False if `rule` is empty or memory ran out.
  // With no count, InferOp takes it from the op's schema, and the rule must check what a context has.
  bool RegisterShapeRule(const std::string& op, std::optional<uint32_t> output_count,
                         const std::function<uint32_t(CpuKernelContext&)>& rule);

  // Gives OpCall::InferLargest a rule, for an op with a schema. The first stays. False as for RegisterShapeRule.
  bool RegisterLargestShapeRule(const std::string& op, const std::function<uint32_t(CpuKernelContext&)>& rule);

  // Tells `watcher` of each kernel that is registered from now on, on the registering thread, and whether it is the
  // first of its name. There is one watcher, so this replaces any other.
  void WatchKernels(void (*watcher)(const std::string& op, bool is_first)) noexcept;

  // Every op that can run, sorted.
  std::vector<std::string> OpNames() const;

  // A new kernel object, for a built-in op too. Null if the op is unknown.
  std::shared_ptr<CpuKernel> GetCpuKernel(const std::string& op);

  // CANN's other names. It keeps two tables, where here there is one.
  uint32_t RunCpuKernelV2(CpuKernelContext& ctx) noexcept { return RunCpuKernel(ctx); }
  std::shared_ptr<CpuKernel> GetCpuKernelV2(const std::string& op) { return GetCpuKernel(op); }
  std::vector<std::string> GetAllRegisteredOpTypes() const { return OpNames(); }
  std::vector<std::string> GetAllRegisteredOpTypesV2() const { return OpNames(); }
  bool IsRegisteredV2(const std::string& op) const;

  // Making one registers a kernel for good.
  class Registerar {
   public:
    Registerar(const std::string& op, const KERNEL_CREATOR_FUN& creator) { RegistCpuKernel(op, creator); }
  };
  class RegisterarV2 : public Registerar {
   public:
    using Registerar::Registerar;
  };

 private:
  CpuKernelRegister() = default;
};

}  // namespace aicpu
