// Makes the calls whose instructions the script bench/instructions counts, and prints a name for each.
#include "tool.h"

// Callgrind counts from the entry to this function to its exit, on all threads.
extern "C" [[gnu::noinline]] uint32_t CountedCall(aicpu::CpuKernelContext& ctx) {
  const volatile uint32_t status = aicpu::CpuKernelRegister::Instance().RunCpuKernel(ctx);  // not a tail call
  return status;
}

int aicpu::bench::RunTool(const Options& options) {
  const bool tiny = options.filter == "tiny";
  for (const Case& c : Select(options)) {
    if (c.OnViews()) continue;
    const Call call(c);
    const auto ctx = call.Prepare();
    if (tiny) {
      // The hot path is a context that has run before, with a tensor bound anew.
      const Tensors other = MakeTensors(c);
      ctx->Input(0)->SetData(other.inputs[0].data.get());
      CpuKernelRegister::Instance().RunCpuKernel(*ctx);
      ctx->Input(0)->SetData(call.tensors.inputs[0].data.get());
    }
    for (const int threads : tiny ? std::vector{1} : std::vector{1, 16}) {
      SetNumThreads(threads);
      if (CountedCall(*ctx) != KERNEL_STATUS_OK) return 1;
    }
    std::puts(c.name.c_str());
  }
  return 0;
}
