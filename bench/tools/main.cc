#include <cstdlib>
#include <stdexcept>

#include "tool.h"

namespace aicpu::bench {
namespace {

constexpr const char* kUsage = R"(usage: scripts/bench MODE [OPTION...] [CASE...]
  --strategies        forces each strategy, and tells how far the chosen one is from the best
  --against LIBRARY   compares this build with another one's shared C library
  --ladder            looks for cliffs on one thread; it takes --filter and --brief
  --more-cores        models 16 cores
The cases are the workloads, or those named, such as scatter/topk or scatter-view/1-17.
  --filter REGEX      only the cases whose name or description matches
  --sweep N           N random cases of each kind; also --seed N, --min-elements 1e4 and --max-elements 1e7
  --threads N         the size of the library's pool
  --brief             one line for each case or ladder
)";

Options ParseOptions(char** arguments) {
  Options options;
  while (*arguments != nullptr) {
    const std::string argument = *arguments++;
    const auto text = [&] { return *arguments ? *arguments++ : throw std::runtime_error(argument + " needs a value"); };
    const auto number = [&] {
      char* end = nullptr;
      const double value = std::strtod(text(), &end);
      return *end == 0 && value >= 1 && value < 1e12 ? value
                                                     : throw std::runtime_error(argument + " needs a positive number");
    };
    // clang-format off
    if (argument == "--filter") options.filter = text();
    else if (argument == "--sweep") options.sweep = number();
    else if (argument == "--seed") options.seed = number();
    else if (argument == "--min-elements") options.min_elements = number();
    else if (argument == "--max-elements") options.max_elements = number();
    else if (argument == "--threads") setenv("AICPU_NUM_THREADS", std::to_string(std::lround(number())).c_str(), 1);
    else if (argument == "--against") options.against = text();
    else if (argument == "--brief") options.brief = true;
    else if (argument[0] != '-') options.names.push_back(argument);
    else throw std::runtime_error(kUsage);
    // clang-format on
  }
  return options;
}

}  // namespace
}  // namespace aicpu::bench

int main(int /*argc*/, char** argv) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return aicpu::bench::RunTool(aicpu::bench::ParseOptions(argv + 1));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
