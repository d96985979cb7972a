// Times every row beside its plain loop and its floor, then sums the run up as ratios.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>

#include "floor.h"
#include "workloads.h"

namespace aicpu::bench {
namespace {

// A row's data, once the library and the plain loop have been seen to agree on it.
struct Loaded {
  explicit Loaded(const Row& row) : name(row.name), workload(row.make()), ctx(workload.Prepare()) {
    const Array& out = workload.outputs[0];
    if (CpuKernelRegister::Instance().RunCpuKernel(*ctx) != KERNEL_STATUS_OK)
      throw std::runtime_error(LastErrorMessage());
    const std::vector<char> ours(out.as<char>(), out.as<char>() + out.bytes);
    std::memset(out.data.get(), 0, out.bytes);
    if (!workload.plain_loop(workload) || std::memcmp(ours.data(), out.data.get(), out.bytes) != 0) {
      throw std::runtime_error(name + ": the library and the plain loop disagree");
    }
  }

  std::string name;
  Workload workload;
  std::unique_ptr<CpuKernelContext> ctx;
};

// `step` is one iteration.
auto* Register(const Row& row, const char* contender, void (*step)(const Loaded&, benchmark::State&)) {
  const auto time = [row, step](benchmark::State& state) {
    static std::optional<Loaded> loaded;  // one row at a time
    if (!loaded || loaded->name != row.name) loaded.emplace(row);
    for ([[maybe_unused]] auto iteration : state) step(*loaded, state);
    state.SetBytesProcessed(state.iterations() * loaded->workload.Bytes());
  };
  return benchmark::RegisterBenchmark((row.name + ":" + contender).c_str(), time)->Unit(benchmark::kMicrosecond);
}

class RatioReporter : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_Tabular) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      const size_t colon = name.find(':');
      const std::string contender = name.substr(colon + 1);
      double& best = times_[name.substr(0, colon)].try_emplace(contender, INFINITY).first->second;
      best = std::min(best, run.GetAdjustedRealTime());
    }
  }

  void Finalize() override {
    std::printf("\n%-20s %12s %16s %14s\n", "row", "time (us)", "plain / aicpu", "aicpu / floor");
    double log_sum = 0;
    int rows = 0;
    for (auto& [row, times] : times_) {
      if (times.size() < 3) continue;
      const double speedup = times["plain"] / times["aicpu"];
      std::printf("%-20s %12.1f %15.2fx %13.2fx\n", row.c_str(), times["aicpu"], speedup,
                  times["aicpu"] / times["floor"]);
      log_sum += std::log(speedup);
      ++rows;
    }
    if (rows > 0)
      std::printf("geometric mean of %d rows: %.2fx the plain loop, with %d threads\n", rows, std::exp(log_sum / rows),
                  GetNumThreads());
  }

 private:
  std::map<std::string, std::map<std::string, double>> times_;  // the best, by row and contender
};

void RunLibrary(const Loaded& row, benchmark::State& /*state*/) {
  CpuKernelRegister::Instance().RunCpuKernel(*row.ctx);
}

void RunPlainLoop(const Loaded& row, benchmark::State& /*state*/) { row.workload.plain_loop(row.workload); }

void TimeFloor(const Loaded& row, benchmark::State& state) {
  std::vector<Buffer> buffers;
  const auto add = [&](const Array& array) {
    buffers.push_back({reinterpret_cast<uintptr_t>(array.data.get()), static_cast<uint64_t>(array.bytes)});
  };
  for (const Array& input : row.workload.inputs) add(input);
  add(row.workload.outputs[0]);
  state.SetIterationTime(FloorSeconds(buffers.data(), static_cast<int>(buffers.size()), GetNumThreads()));
}

void RegisterAll() {
  for (const Row& row : LargeRows()) {
    Register(row, "aicpu", RunLibrary)->UseRealTime();
    Register(row, "plain", RunPlainLoop)->UseRealTime();
    Register(row, "floor", TimeFloor)->UseManualTime()->Iterations(1);  // it repeats its own passes
  }
  for (const Row& row : TinyRows()) Register(row, "aicpu", RunLibrary)->UseRealTime();
}

}  // namespace
}  // namespace aicpu::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  aicpu::bench::RegisterAll();
  aicpu::bench::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
