// A short way to write many kernels in one file.
#pragma once

#include <algorithm>
#include <functional>

#include "aicpu/errors.h"
#include "cpu_kernel.h"
#include "cpu_kernel_utils.h"

struct ShortOp : aicpu::CpuKernel {
  virtual uint32_t Run() = 0;
  uint32_t Compute(aicpu::CpuKernelContext& context) override {
    ctx = &context;
    n = ctx->Input(0)->NumElements();
    x = In<float>(0);
    y = ctx->GetOutputsSize() > 0 ? Out<float>(0) : nullptr;
    return Run();
  }

  template <typename T>
  T* In(int i) const {
    return static_cast<T*>(ctx->Input(i)->GetData());
  }
  template <typename T>
  T* Out(int i) const {
    return static_cast<T*>(ctx->Output(i)->GetData());
  }
  int64_t Count(int input) const { return ctx->Input(input)->NumElements(); }
  uint32_t Cpus() const { return aicpu::CpuKernelUtils::GetCPUNum(*ctx); }
  uint32_t For(int64_t total, int64_t grain, const std::function<void(int64_t, int64_t)>& work) const {
    return aicpu::CpuKernelUtils::ParallelFor(*ctx, total, grain, work);
  }
  // As most of CANN's kernels do, it calls ParallelFor only past a threshold that tests do not reach.
  uint32_t ForLarge(int64_t total, const std::function<void(int64_t, int64_t)>& work) const {
    if (total >= kLarge) return For(total, total / std::min(Cpus(), 16U), work);
    work(0, total);
    return 0;
  }
  uint32_t Copy() const { return std::copy_n(x, n, y), 0; }
  static uint32_t Refuse(const char* why) { return aicpu::ReportError(why), 1; }

  static constexpr int64_t kLarge = 3000;
  aicpu::CpuKernelContext* ctx = nullptr;
  int64_t n = 0;
  float* x = nullptr;
  float* y = nullptr;
};

#define OP(Name)                        \
  struct Name##Op : ShortOp {           \
    uint32_t Run() override;            \
  };                                    \
  REGISTER_CPU_KERNEL(#Name, Name##Op); \
  uint32_t Name##Op::Run()

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define EACH(i) for (int64_t i = begin; i < end; ++i)
