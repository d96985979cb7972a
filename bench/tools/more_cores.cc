// Models the speed-up on 16 cores, on a machine that has fewer.
//
// The host claims 16 threads, so the ops plan for 16, and runs their shards one by one. Each shard's CPU time goes
// to the imagined thread that would be free first. The critical path is the serial parts plus each stage's busiest
// thread. The model knows nothing of memory bandwidth, of what cores share, or of the time to wake them.
#include <ctime>
#include <numeric>

#include "threads/team.h"
#include "tool.h"

namespace aicpu::bench {
namespace {

constexpr int kCores = 16;
constexpr int kRuns = 5;

double CpuMilliseconds() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec * 1e-6;
}

// One split of work among threads.
struct Stage {
  double Longest() const { return *std::max_element(threads.begin(), threads.end()); }

  std::vector<double> threads;  // how long each thread is busy, in milliseconds
  int shards = 0;
};

// The critical path of a call.
struct Path {
  double Length() const {
    return std::accumulate(stages.begin(), stages.end(), serial,
                           [](double sum, const Stage& stage) { return sum + stage.Longest(); });
  }

  std::string LargestPart() const {
    const auto stage = std::max_element(stages.begin(), stages.end(),
                                        [](const Stage& a, const Stage& b) { return a.Longest() < b.Longest(); });
    const auto share = [&](double part) { return std::to_string(std::lround(100 * part / Length())) + "% in "; };
    if (stage == stages.end() || serial > stage->Longest()) return share(serial) + "serial code";
    return share(stage->Longest()) + "stage " + std::to_string(stage - stages.begin() + 1) + " of " +
           std::to_string(stages.size()) + ": " + std::to_string(stage->shards) + " shards on " +
           std::to_string(stage->threads.size()) + " threads";
  }

  double work = 0;
  double serial = 0;
  std::vector<Stage> stages;
};

Path recorded;

Path Record(const Call& call, int cores) {
  AicpuHost host = {};
  host.struct_size = sizeof(host);
  host.threads = cores;
  host.run = [](void* /*user*/, int32_t tasks, void (*task)(void*, int32_t), void* work) {
    for (int32_t i = 0; i < tasks; ++i) task(work, i);
  };
  recorded = {};
  const double start = CpuMilliseconds();
  call.Run(AicpuRunOp, &host);
  recorded.work = CpuMilliseconds() - start;
  recorded.serial += recorded.work;
  return recorded;
}

void Report(const Case& c) {
  const Call call(c);
  double alone = INFINITY;
  Path best = Record(call, kCores);
  for (int run = 0; run < kRuns; ++run) {
    alone = std::min(alone, Record(call, 1).work);
    const Path path = Record(call, kCores);
    if (path.Length() < best.Length()) best = path;
  }
  std::printf("%-20s %9.3f %8.1fx %6.2fx  %s\n", c.name.c_str(), alone, alone / best.Length(), best.work / alone,
              best.LargestPart().c_str());
}

}  // namespace

// A host cannot see shards: the first task to run takes them all. So the linker sends Team::Split through here.
using Body = lib_impl::FunctionRef<lib_impl::Shard>;
void Split(const lib_impl::Team& team, int64_t total, int64_t grain, Body body) asm("__real_" TEAM_SPLIT);
void RecordSplit(const lib_impl::Team& team, int64_t total, int64_t grain, Body body) asm("__wrap_" TEAM_SPLIT);

void RecordSplit(const lib_impl::Team& team, int64_t total, int64_t grain, Body body) {
  Stage stage{std::vector<double>(team.count())};
  const double start = CpuMilliseconds();
  Split(team, total, grain, [&](lib_impl::Shard shard) {
    const auto thread = std::min_element(stage.threads.begin(), stage.threads.end());
    shard.slot = static_cast<int>(thread - stage.threads.begin());
    const double begun = CpuMilliseconds();
    body(shard);
    *thread += CpuMilliseconds() - begun;
    ++stage.shards;
  });
  recorded.serial -= CpuMilliseconds() - start;
  recorded.stages.push_back(std::move(stage));
}

int RunTool(const Options& options) {
  std::printf("%-20s %9s %9s %7s  %s\n", "case", "alone, ms", "model", "work", "the critical path");
  for (const Case& c : Select(options)) Report(c);
  return 0;
}

}  // namespace aicpu::bench
