// Times each dense workload, as a prepared context, and its floor.
#include <benchmark/benchmark.h>

#include <optional>

#include "bench/floor.h"
#include "call.h"

namespace aicpu::bench {
namespace {

void Time(benchmark::State& state, const Case& c, bool floor) {
  static std::optional<Call> call;  // only one workload is in memory at a time
  if (!call || call->described.name != c.name) call.emplace(c).Run();
  const auto ctx = call->Prepare();
  std::vector<Buffer> buffers;
  for (const Array& input : call->tensors.inputs) buffers.push_back({input.data.get(), input.bytes});
  buffers.push_back({call->tensors.outputs[0].data.get(), call->tensors.outputs[0].bytes});
  for ([[maybe_unused]] auto iteration : state) {
    if (floor) {
      state.SetIterationTime(FloorSeconds(buffers.data(), static_cast<int>(buffers.size()), GetNumThreads()));
    } else if (CpuKernelRegister::Instance().RunCpuKernel(*ctx) != KERNEL_STATUS_OK) {
      state.SkipWithError("the call failed");
      break;
    }
  }
  for (const Buffer& buffer : buffers)
    state.SetBytesProcessed(state.bytes_processed() + state.iterations() * buffer.bytes);
}

auto* Register(const Case& c, bool floor) {
  const std::string name = c.name + (floor ? ":floor" : ":aicpu");
  return benchmark::RegisterBenchmark(name.c_str(), Time, c, floor)->Unit(benchmark::kMicrosecond);
}

void RegisterAll() {
  for (const Case& c : Select({})) {
    if (c.OnViews()) continue;
    Register(c, false)->UseRealTime();
    Register(c, true)->UseManualTime()->Iterations(1);  // the floor repeats its own passes
  }
  for (const Case& c : Select({{}, "tiny"})) Register(c, false)->UseRealTime();
}

}  // namespace
}  // namespace aicpu::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  aicpu::bench::RegisterAll();
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
