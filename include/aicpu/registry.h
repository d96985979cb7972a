#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "aicpu/context.h"
#include "aicpu/export.h"

namespace aicpu {

// Finds kernels and shape rules by op name. It holds ScatterElements, SparseReshape, InvertPermutation,
// RepeatInterleave and LinSpace (see ops.h), and whatever was registered. Every member is safe from any thread.
class AICPU_API CpuKernelRegister {
 public:
  static CpuKernelRegister& Instance();
  CpuKernelRegister(const CpuKernelRegister&) = delete;
  CpuKernelRegister& operator=(const CpuKernelRegister&) = delete;

  // Returns the kernel's status. An unknown op or an exception gives KERNEL_STATUS_INNER_ERROR.
  uint32_t RunCpuKernel(CpuKernelContext& ctx) noexcept;

  // Overwrites each output's dtype and dims. An input that has elements and null data has an unknown value.
  uint32_t InferShape(CpuKernelContext& ctx) noexcept;

  // Gives InferShape and InferOp a rule for an op with `output_count` outputs. The rule sets their dtypes and dims.
  // It replaces a built-in rule; among registered rules the first stays. False if `rule` is empty or memory ran out.
  bool RegisterShapeRule(const std::string& op, uint32_t output_count,
                         const std::function<uint32_t(CpuKernelContext&)>& rule);

  // Every op that can run, sorted.
  std::vector<std::string> OpNames() const;

 private:
  CpuKernelRegister() = default;
};

}  // namespace aicpu
