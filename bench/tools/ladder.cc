// Looks for cliffs: a small change of shape that changes the time for each element by a large factor.
#include <stdexcept>

#include "bench/cases/ladders.h"
#include "tool.h"

namespace aicpu::bench {
namespace {

constexpr double kCliff = 2.5;

struct Rung {
  Rung(const Ladder& ladder, int64_t number)
      : call(ladder.case_at(number)), name(std::to_string(number) + " " + call.Strategy()) {
    // An expanded element counts once, and a tensor that is updated in place not at all.
    for (const auto* arrays : {&call.tensors.inputs, &call.tensors.outputs}) {
      for (size_t i = call.described.in_place ? 1 : 0; i < arrays->size(); ++i) {
        elements += Product((*arrays)[i].layout.Stored((*arrays)[i].dims));
      }
    }
    Time();
  }

  void Time() { nanoseconds = std::min(nanoseconds, call.Time(500e-6) * 1e9 / elements); }

  Call call;
  std::string name;
  int64_t elements = 0;
  double nanoseconds = INFINITY;  // for each element, at best
};

// The factor between two rungs, up or down. A steep step is timed again, so that a busy moment does not pass for one.
double StepBetween(Rung& a, Rung& b) {
  const auto step = [&] { return std::max(a.nanoseconds / b.nanoseconds, b.nanoseconds / a.nanoseconds); };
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
  std::pair<double, std::string> steepest;
  std::unique_ptr<Rung> last;
  for (const int64_t number : ladder.rungs) {
    auto rung = std::make_unique<Rung>(ladder, number);
    const double step = last ? StepBetween(*last, *rung) : 1;
    const char* mark = step > kCliff ? "  CLIFF" : "";
    cliffs += step > kCliff ? 1 : 0;
    if (!brief) std::printf("  %-28s %9.3f ns %6.2fx%s\n", rung->name.c_str(), rung->nanoseconds, step, mark);
    if (last) steepest = std::max(steepest, {step, last->name + " to " + rung->name + mark});
    last = std::move(rung);
  }
  if (brief) std::printf("%-52s %6.2fx  %s\n", ladder.name.c_str(), steepest.first, steepest.second.c_str());
  return cliffs;
}

}  // namespace

int RunTool(const Options& options) {
  if (!options.names.empty()) throw std::runtime_error("ladders are chosen with --filter REGEX");
  SetNumThreads(1);
  int ladders = 0, cliffs = 0;
  for (const Ladder& ladder : AllLadders()) {
    if (!options.Matches(ladder.name)) continue;
    ++ladders;
    cliffs += Climb(ladder, options.brief);
  }
  if (ladders == 0) throw std::runtime_error("no ladder matches; their names are such as repeat/size/same/uint8");
  std::printf("%d steps over %.1fx in %d ladders\n", cliffs, kCliff, ladders);
  return cliffs > 0 ? 1 : 0;
}

}  // namespace aicpu::bench
