#pragma once

#include "aicpu/cann/cpu_kernel.h"

namespace aicpu {

class AICPU_API AsyncCpuKernel : public CpuKernel {
 public:
  using DoneCallback = std::function<void(uint32_t)>;

  virtual uint32_t ComputeAsync(CpuKernelContext& ctx, DoneCallback done) = 0;

  // Returns what ComputeAsync returned, and not what `done` was given. It first waits until `done` has run on any
  // thread, or until no copy of it is left to run.
  uint32_t Compute(CpuKernelContext& ctx) override;
};

}  // namespace aicpu
