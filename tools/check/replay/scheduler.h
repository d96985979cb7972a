// Stands in for the library's threads during a replay: for ParallelFor, and as the executor of the built-in ops.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "aicpu/threads.h"
#include "replay/setup.h"
#include "replay/write_watch.h"

namespace aicpu_check {

class Scheduler final : public aicpu::Executor {
 public:
  using Work = std::function<void(int64_t, int64_t)>;

  // While a Scheduler exists, it serves every ParallelFor of the program.
  Scheduler(const Setup& setup, MemorySpans written, Trace& trace);
  ~Scheduler() override;
  static Scheduler* Current();

  int NumThreads() const override;
  void Run(int tasks, const std::function<void(int)>& task) override;

  // `site` tells the program's calls of ParallelFor apart.
  void For(const void* site, int64_t total, int64_t grain, const Work& work);

 private:
  using Ranges = std::vector<std::pair<int64_t, int64_t>>;

  void Observe(const void* site, int64_t total, int64_t grain);
  Ranges Split(int64_t total, int64_t grain) const;
  void RunOnThreads(const Ranges& ranges, const Work& work);
  // Runs the first ranges under a WriteWatch, until its budget is spent. Returns how many it ran.
  size_t RunWatched(const Ranges& ranges, const Work& work);

  const Setup setup_;
  const MemorySpans written_;
  Trace& trace_;
  std::set<const void*> called_;             // the sites that were called
  std::set<const void*> split_;              // the sites that were split
  std::map<const void*, int64_t> threaded_;  // how often each site has run on threads
  bool watching_ = false;
  int64_t watch_budget_ = int64_t{1} << 28;  // in bytes compared
};

// Whether any code of the program calls ParallelFor.
bool LinksParallelFor();

}  // namespace aicpu_check
