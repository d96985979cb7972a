// Looks for cliffs: a small change of shape that changes the time for each element by a large factor.
#include <fnmatch.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <optional>
#include <stdexcept>

#include "ladders.h"

namespace aicpu::ladder {
namespace {

constexpr double kCliff = 2.5;

constexpr const char* kUsage =
    "usage: aicpu_ladder [--list | --brief] [PATTERN...]\n"
    "Times the ladders whose names match a shell pattern, such as 'repeat/*/uint8', or all of them. --brief prints\n"
    "only each ladder's steepest step. It runs on one thread. The status is 1 if there is a cliff.\n";

class Rung {
 public:
  Rung(const Ladder& ladder, int64_t number) : number_(number), call_(ladder.call(number)) {
    for (Tensor& x : call_.inputs) inputs_.emplace_back(x.dtype, x.bytes.data(), x.dims, x.strides);
    for (Tensor& y : call_.outputs) outputs_.emplace_back(y.dtype, y.bytes.data(), y.dims, y.strides);
    if (call_.in_place) outputs_[0].data = call_.inputs[0].bytes.data();
    SetLogSink(LogLevel::kDebug, [this](LogLevel /*level*/, std::string_view line) {
      constexpr std::string_view kKey = "strategy=";
      const size_t key = line.find(kKey);
      if (key != std::string_view::npos) strategy_ = line.substr(0, line.find(' ', key)).substr(key + kKey.size());
    });
    Run();
    SetLogSink(LogLevel::kOff, {});
    Time();
  }

  // Keeps the best time.
  void Time() {
    using Clock = std::chrono::steady_clock;
    constexpr int kLeastRuns = 2;
    const Clock::time_point end = Clock::now() + std::chrono::microseconds(500);
    Clock::time_point now = Clock::now();
    for (int runs = 0; runs < kLeastRuns || now < end; ++runs) {
      const Clock::time_point start = now;
      Run();
      now = Clock::now();
      nanoseconds_ = std::min(nanoseconds_, std::chrono::duration<double, std::nano>(now - start).count());
    }
  }

  double PerElement() const { return nanoseconds_ / static_cast<double>(call_.Elements()); }
  std::string Name() const { return std::to_string(number_) + " " + strategy_; }

 private:
  void Run() const {
    if (RunOp(call_.op, inputs_, outputs_, call_.attrs) != KERNEL_STATUS_OK)
      throw std::runtime_error(LastErrorMessage());
  }

  int64_t number_;
  Call call_;
  std::vector<InputTensor> inputs_;
  std::vector<OutputTensor> outputs_;
  std::string strategy_ = "none";
  double nanoseconds_ = INFINITY;
};

// Up or down. A steep step is timed again, so that a busy moment does not pass for one.
double StepBetween(Rung& a, Rung& b) {
  const auto step = [&] { return std::max(a.PerElement() / b.PerElement(), b.PerElement() / a.PerElement()); };
  for (int tries = 0; tries < 3 && step() > 0.8 * kCliff; ++tries) {
    a.Time();
    b.Time();
  }
  return step();
}

// Returns the number of cliffs.
int Climb(const Ladder& ladder, bool brief) {
  if (!brief) std::printf("%s\n", ladder.name.c_str());
  int cliffs = 0;
  double steepest = 0;
  std::string where;
  std::optional<Rung> last;
  for (const int64_t number : ladder.rungs) {
    Rung rung(ladder, number);
    const double step = last ? StepBetween(*last, rung) : 1;
    const char* mark = step > kCliff ? "  CLIFF" : "";
    cliffs += step > kCliff ? 1 : 0;
    if (!brief) std::printf("  %-28s %9.3f ns %6.2fx%s\n", rung.Name().c_str(), rung.PerElement(), step, mark);
    if (last && step > steepest) {
      steepest = step;
      where = last->Name() + " to " + rung.Name() + mark;
    }
    last = std::move(rung);
  }
  if (brief) std::printf("%-52s %6.2fx  %s\n", ladder.name.c_str(), steepest, where.c_str());
  std::fflush(stdout);
  return cliffs;
}

int Main(const std::vector<std::string>& arguments) {
  bool list = false, brief = false;
  std::vector<std::string> patterns;
  for (const std::string& argument : arguments) {
    if (argument == "--list" || argument == "--brief") {
      (argument == "--list" ? list : brief) = true;
    } else if (argument.rfind('-', 0) == 0) {
      std::fputs(kUsage, argument == "--help" ? stdout : stderr);
      return argument == "--help" ? 0 : 2;
    } else {
      patterns.push_back(argument);
    }
  }
  SetNumThreads(1);
  int ladders = 0, cliffs = 0;
  for (const Ladder& ladder : AllLadders()) {
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), ladder.name.c_str(), 0) == 0;
    };
    if (!patterns.empty() && std::none_of(patterns.begin(), patterns.end(), matches)) continue;
    ++ladders;
    if (list) {
      std::printf("%s\n", ladder.name.c_str());
    } else {
      cliffs += Climb(ladder, brief);
    }
  }
  if (ladders == 0) throw std::runtime_error("no ladder's name matches; --list shows them");
  if (!list) std::printf("%d steps over %.1fx in %d ladders\n", cliffs, kCliff, ladders);
  return cliffs > 0 ? 1 : 0;
}

}  // namespace
}  // namespace aicpu::ladder

int main(int argc, char** argv) try {
  return aicpu::ladder::Main({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
