// This is alone in its file, so that only a program that calls ParallelFor links it.
#include "scheduler.h"
#include "wrapped.h"

namespace aicpu_check {

extern const bool kLinksParallelFor = true;

uint32_t WrappedParallelFor(const aicpu::CpuKernelContext& ctx, int64_t total, int64_t grain,
                            const Scheduler::Work& work) {
  Scheduler* scheduler = Scheduler::Current();
  if (scheduler == nullptr) return RealParallelFor(ctx, total, grain, work);
  const void* site = __builtin_return_address(0);
  // As one shard of the real one, which deals with exceptions.
  return RealParallelFor(ctx, 1, 1, [&](int64_t, int64_t) { scheduler->For(site, total, grain, work); });
}

}  // namespace aicpu_check
