// A model of the speed-up on 16 cores, from one: `aicpu_more_cores [TEXT]` runs the rows whose name has that text.
//
// The executor claims 16 threads, so the ops plan for 16, and runs their shards one by one. Each shard's CPU time goes
// to the imagined thread that would be free first. The critical path is the serial parts plus each stage's busiest
// thread. The model knows nothing of memory bandwidth, of what cores share, or of the time to wake them.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "threads/team.h"
#include "workloads.h"

namespace aicpu::bench {
namespace {

constexpr int kCores = 16;
constexpr int kRuns = 5;

double CpuMilliseconds() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e3 + time.tv_nsec * 1e-6;
}

class OneByOne : public Executor {
 public:
  explicit OneByOne(int claimed) : claimed_(claimed) {}
  int NumThreads() const override { return claimed_; }
  void Run(int tasks, const std::function<void(int)>& task) override {
    for (int i = 0; i < tasks; ++i) task(i);
  }

 private:
  int claimed_;
};

// One split of work among threads.
struct Stage {
  double Longest() const { return *std::max_element(threads.begin(), threads.end()); }

  std::vector<double> threads;  // how long each is busy
  int shards = 0;
};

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

Path Record(const Workload& workload, int cores) {
  OneByOne executor(cores);
  recorded = {};
  const double start = CpuMilliseconds();
  if (workload.Run(&executor) != KERNEL_STATUS_OK) throw std::runtime_error(LastErrorMessage());
  recorded.work = CpuMilliseconds() - start;
  recorded.serial += recorded.work;
  return recorded;
}

void Report(const Row& row) {
  const Workload workload = row.make();
  double alone = INFINITY;
  Path best = Record(workload, kCores);
  for (int run = 0; run < kRuns; ++run) {
    alone = std::min(alone, Record(workload, 1).work);
    const Path path = Record(workload, kCores);
    if (path.Length() < best.Length()) best = path;
  }
  std::printf("%-20s %9.3f %8.1fx %6.2fx  %s\n", row.name.c_str(), alone, alone / best.Length(), best.work / alone,
              best.LargestPart().c_str());
  std::fflush(stdout);
}

}  // namespace

// An executor cannot see shards: the first task to run takes them all. So the linker sends Team::Split through here.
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

}  // namespace aicpu::bench

int main(int argc, char** argv) try {
  using aicpu::bench::Row;
  std::printf("%-20s %9s %9s %7s  %s\n", "row", "alone, ms", "model", "work", "the critical path");
  for (const std::vector<Row>& rows : {aicpu::bench::LargeRows(), aicpu::bench::ViewRows()}) {
    for (const Row& row : rows) {
      if (argc < 2 || row.name.find(argv[1]) != std::string::npos) aicpu::bench::Report(row);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
