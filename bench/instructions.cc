// Makes the calls whose instructions the script `instructions` counts, and prints a name for each.
#include <cstdio>
#include <string_view>

#include "workloads.h"

// Callgrind counts from the entry to this function to its exit, on all threads.
extern "C" [[gnu::noinline]] uint32_t CountedCall(aicpu::CpuKernelContext& ctx) {
  const volatile uint32_t status = aicpu::CpuKernelRegister::Instance().RunCpuKernel(ctx);  // not a tail call
  return status;
}

int main(int argc, char** argv) {
  const bool tiny = argc < 2 || std::string_view(argv[1]) == "tiny";
  for (const aicpu::bench::Row& row : tiny ? aicpu::bench::TinyRows() : aicpu::bench::LargeRows()) {
    const aicpu::bench::Workload workload = row.make();
    const auto ctx = workload.Prepare();
    if (tiny) {
      // The hot path: a context that has run before, with a tensor bound anew.
      const aicpu::bench::Workload other = row.make();
      ctx->Input(0)->SetData(other.inputs[0].data.get());
      aicpu::CpuKernelRegister::Instance().RunCpuKernel(*ctx);
      ctx->Input(0)->SetData(workload.inputs[0].data.get());
    }
    for (int threads : tiny ? std::vector{1} : std::vector{1, 16}) {
      aicpu::SetNumThreads(threads);
      if (CountedCall(*ctx) != aicpu::KERNEL_STATUS_OK) return 1;
    }
    std::puts(row.name.c_str());
  }
  return 0;
}
