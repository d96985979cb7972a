#pragma once

#include "workloads.h"

namespace aicpu::bench {

// Reads the inputs and writes the outputs once, on the context's threads, and does nothing else. The floor is the
// faster of the two kinds of store.
void TouchOnce(const Workload& workload, const CpuKernelContext& ctx, bool streaming_stores);

}  // namespace aicpu::bench
