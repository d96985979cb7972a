// Times this build and another in alternation, in one process and on the same tensors.
#include <dlfcn.h>

#include <stdexcept>

#include "tool.h"

namespace aicpu::bench {

int RunTool(const Options& options) {
  constexpr int kRounds = 6;
  constexpr double kRoundSeconds = 0.01;
  void* library = dlopen(options.against.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = library == nullptr ? nullptr : dlsym(library, "AicpuRunOp");
  if (symbol == nullptr) throw std::runtime_error(dlerror());

  const std::vector<Case> cases = Select(options);
  double log_sum = 0;
  std::pair<double, std::string> lowest = {INFINITY, ""};
  std::printf("%-22s %11s %11s %7s  %s\n", "case", "other, us", "this, us", "ratio", "strategy");
  for (const Case& c : cases) {
    const Call call(c);
    double other = INFINITY, ours = INFINITY;
    for (int round = 0; round < kRounds; ++round) {
      other = std::min(other, call.Time(kRoundSeconds, reinterpret_cast<decltype(&AicpuRunOp)>(symbol)));
      ours = std::min(ours, call.Time(kRoundSeconds));
    }
    std::printf("%-22s %11.1f %11.1f %6.2fx  %-16s %s\n", c.name.c_str(), other * 1e6, ours * 1e6, other / ours,
                call.Strategy().c_str(), options.brief ? "" : c.Describe().c_str());
    log_sum += std::log(other / ours);
    lowest = std::min(lowest, {other / ours, c.name});
  }
  std::printf(
      "At %d threads, this build is %.3fx as fast (geometric mean of %zu cases). The lowest is %.2fx, for %s.\n",
      GetNumThreads(), std::exp(log_sum / cases.size()), cases.size(), lowest.first, lowest.second.c_str());
  return 0;
}

}  // namespace aicpu::bench
