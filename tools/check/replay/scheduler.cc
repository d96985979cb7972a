#include "replay/scheduler.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "replay/interrupter.h"
#include "replay/signals.h"
#include "wrapped.h"

namespace aicpu_check {
namespace {

constexpr int64_t kMaxShards = 1024;
constexpr int kMaxThreadedCalls = 4;  // for each site, as a tiled call may reach one once for each of its rows

Scheduler* scheduler = nullptr;
// True on the thread that called the kernel. A ParallelFor on any other thread runs as one shard.
thread_local bool is_calling_thread = false;
thread_local bool took_lock = false;

int64_t CeilDiv(int64_t a, int64_t b) { return (a - 1) / b + 1; }

}  // namespace

Scheduler::Scheduler(const Setup& setup, MemorySpans written, Trace& trace)
    : setup_(setup), written_(std::move(written)), trace_(trace) {
  scheduler = this;
  is_calling_thread = true;
}

Scheduler::~Scheduler() { scheduler = nullptr; }

Scheduler* Scheduler::Current() { return scheduler; }

int Scheduler::NumThreads() const {
  if (is_calling_thread) trace_.asked_cpus = true;
  return setup_.cpus;
}

void Scheduler::Run(int tasks, const std::function<void(int)>& task) {
  For(this, tasks, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) task(static_cast<int>(i));
  });
}

void Scheduler::For(const void* site, int64_t total, int64_t grain, const Work& work) {
  if (total <= 0) return;
  if (!is_calling_thread) return work(0, total);
  Observe(site, total, grain);
  const Ranges ranges = Split(total, std::max<int64_t>(grain, 1));
  if (ranges.size() > 1 && setup_.shards == Shards::kThreads && threaded_[site]++ < kMaxThreadedCalls) {
    return RunOnThreads(ranges, work);
  }
  const size_t watched = ranges.size() > 1 && setup_.watch_writes && !watching_ ? RunWatched(ranges, work) : 0;
  for (size_t i = watched; i < ranges.size(); ++i) work(ranges[i].first, ranges[i].second);
}

void Scheduler::Observe(const void* site, int64_t total, int64_t grain) {
  if (grain <= 0 && trace_.skipped_total == 0) {
    trace_.skipped_total = total;
    trace_.skipped_grain = grain;
    trace_.skipped_frames = CurrentFrames();
  }
  if (called_.insert(site).second) {
    if (++trace_.sites_called == 1) trace_.split_frames = CurrentFrames();
  }
  if (total > std::max<int64_t>(grain, 1) && split_.insert(site).second) {
    ++trace_.sites_split;
    trace_.split_frames = CurrentFrames();
  }
  if (trace_.parallel_events() > setup_.max_parallel_events) _exit(0);
}

// As in the library, shards begin at multiples of the grain.
Scheduler::Ranges Scheduler::Split(int64_t total, int64_t grain) const {
  const int64_t grains = CeilDiv(total, grain);
  if (setup_.shards == Shards::kWhole || grains == 1) return {{0, total}};
  // The finest shards have an odd number of grains, since edges at round numbers hide faults.
  const int64_t each =
      setup_.shards == Shards::kFinest ? CeilDiv(grains, kMaxShards) | 1 : CeilDiv(grains, setup_.cpus);
  Ranges ranges;
  for (int64_t begin = 0; begin < total; begin = ranges.back().second) {
    ranges.emplace_back(begin, begin + std::min(each * grain, total - begin));
  }
  if (setup_.shards == Shards::kReversed || setup_.shards == Shards::kFinest)
    std::reverse(ranges.begin(), ranges.end());
  return ranges;
}

// The shards start together, and nothing orders them for ThreadSanitizer.
void Scheduler::RunOnThreads(const Ranges& ranges, const Work& work) {
  std::atomic<bool> go{false};
  Interrupter::Group group{static_cast<int>(ranges.size())};
  std::vector<std::future<void>> shards;
  shards.reserve(ranges.size());
  for (const auto& range : ranges) {
    shards.push_back(std::async([&, range] {  // deferred if no thread can be had
      while (!go) std::this_thread::yield();
      const Interrupter interrupter(group);
      work(range.first, range.second);
    }));
  }
  go = true;
  for (std::future<void>& shard : shards) shard.get();
}

size_t Scheduler::RunWatched(const Ranges& ranges, const Work& work) {
  int64_t bytes = 0;
  for (const auto& span : written_) bytes += span.second;
  if (watch_budget_ < 0) _exit(0);
  watching_ = true;
  WriteWatch watch(written_);
  size_t done = 0;
  for (watch_budget_ -= 3 * bytes; done < ranges.size() && (done < 2 || watch_budget_ > 0); watch_budget_ -= bytes) {
    const auto [begin, end] = ranges[done++];
    took_lock = false;
    work(begin, end);
    if (took_lock) _exit(0);  // shards that take a lock may rightly write the same bytes
    char* overlap = watch.Collect();
    if (overlap == nullptr) continue;
    trace_.overlap = overlap;
    trace_.overlap_begin = begin;
    trace_.overlap_end = end;
    // The shard runs again with that page read-only, so that the signal tells which line writes the byte.
    mprotect(overlap - reinterpret_cast<uintptr_t>(overlap) % getpagesize(), 1, PROT_READ);
    work(begin, end);
    _exit(0);
  }
  watching_ = false;
  return done;
}

// parallel_for.cc defines this. The reference is weak, so that it does not itself make the linker take that file.
[[gnu::weak]] extern const bool kLinksParallelFor;
bool LinksParallelFor() { return &kLinksParallelFor != nullptr; }

int WrappedLock(pthread_mutex_t* mutex) {
  took_lock = true;
  return RealLock(mutex);
}

// No two replays see the same time, so that an op which seeds itself from the clock is seen to be random.
time_t WrappedTime(time_t* result) {
  const time_t now = RealTime(nullptr) + (scheduler != nullptr ? getpid() : 0);
  if (result != nullptr) *result = now;
  return now;
}

}  // namespace aicpu_check
