// The wrapper of ParallelFor has a file of its own, so that the linker takes it only if the kernel calls ParallelFor.
#include "replay/scheduler.h"
#include "wrapped.h"

namespace aicpu_check {

extern const bool kLinksParallelFor = true;

uint32_t WrappedParallelFor(const aicpu::CpuKernelContext& ctx, int64_t total, int64_t grain,
                            const Scheduler::Work& work) {
  Scheduler* scheduler = Scheduler::Current();
  if (scheduler == nullptr) return RealParallelFor(ctx, total, grain, work);
  const void* site = __builtin_return_address(0);
  // The scheduler runs as the single shard of a real ParallelFor, which turns exceptions into a status.
  return RealParallelFor(ctx, 1, 1, [&](int64_t, int64_t) { scheduler->For(site, total, grain, work); });
}

}  // namespace aicpu_check
