// A pass interleaves its reads and writes so that they overlap, and its threads are awake before the clock starts.
#include "floor.h"

// Without this, Highway 1.0.3 refuses -march=native on Sapphire Rapids.
#define HWY_COMPILE_ONLY_STATIC

#include <hwy/cache_control.h>
#include <hwy/highway.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

namespace aicpu::bench {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Clock = std::chrono::steady_clock;

constexpr int64_t kLineWords = 8;
constexpr int64_t kBlockWords = 4 * kLineWords;
constexpr int64_t kWordsAhead = 64 * kLineWords;
constexpr int64_t kBlockBytes = kBlockWords * sizeof(uint64_t);
constexpr uint64_t kBytesToTime = 100'000'000;

// One thread's share of the whole blocks in a buffer.
struct Cursor {
  Cursor(Buffer buffer, int thread, int threads) {
    const auto address = reinterpret_cast<uintptr_t>(buffer.data);
    const uint64_t first = (address + kBlockBytes - 1) / kBlockBytes;
    const uint64_t all = std::max((address + buffer.bytes) / kBlockBytes, first) - first;
    blocks = static_cast<int64_t>(all / threads);
    next = reinterpret_cast<uint64_t*>(first * kBlockBytes) + thread * blocks * kBlockWords;
  }

  // Returns a block on `blocks` out of every `steps` calls, evenly spread, and otherwise null.
  uint64_t* Step(int64_t steps) {
    credit += blocks;
    if (credit < steps) return nullptr;
    credit -= steps;
    next += kBlockWords;
    return next - kBlockWords;
  }

  uint64_t* next;
  int64_t blocks;
  int64_t credit = 0;  // grows with each step, and pays for a block when it reaches `steps`
};

template <bool kStream, bool kPrefetch>
void Pass(std::vector<Cursor>& inputs, Cursor output) {
  const hn::CappedTag<uint64_t, 8> tag;
  const auto lanes = static_cast<int64_t>(hn::Lanes(tag));
  int64_t steps = output.blocks;
  for (const Cursor& input : inputs) steps = std::max(steps, input.blocks);
  auto seen = hn::Set(tag, 1);
  const auto value = seen;
  for (int64_t step = 0; step < steps; ++step) {
    for (Cursor& input : inputs) {
      const uint64_t* block = input.Step(steps);
      if (block == nullptr) continue;
      // A load brings in its whole cache line.
      for (int64_t i = 0; i < kBlockWords; i += kLineWords) {
        if (kPrefetch) __builtin_prefetch(block + i + kWordsAhead);
        seen = hn::Xor(seen, hn::Load(tag, block + i));
      }
    }
    uint64_t* block = output.Step(steps);
    if (block == nullptr) continue;
    for (int64_t i = 0; i < kBlockWords; i += lanes) {
      if (kPrefetch && !kStream && i % kLineWords == 0) __builtin_prefetch(block + i + kWordsAhead);
      kStream ? hn::Stream(value, tag, block + i) : hn::Store(value, tag, block + i);
    }
  }
  hwy::FlushStream();
  [[maybe_unused]] volatile const uint64_t keep_the_loads = hn::GetLane(seen);
}

using PassFunction = decltype(&Pass<false, false>);

double LeastSeconds(PassFunction run_pass, const Buffer* buffers, int count, int threads, int passes) {
  std::atomic<int> arrivals{0};
  std::vector<double> seconds;
  const auto work = [&](int thread) {
    std::vector<Cursor> inputs;
    for (int pass = 1; pass <= passes; ++pass) {
      const auto start = Clock::now();
      inputs.clear();
      for (int i = 0; i + 1 < count; ++i) {
        if (const Cursor input(buffers[i], thread, threads); input.blocks > 0) inputs.push_back(input);
      }
      run_pass(inputs, Cursor(buffers[count - 1], thread, threads));
      ++arrivals;
      while (arrivals < pass * threads) hwy::Pause();
      if (thread == 0) seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
  };
  std::vector<std::thread> workers;
  for (int thread = 1; thread < threads; ++thread) workers.emplace_back(work, thread);
  work(0);
  for (std::thread& worker : workers) worker.join();
  return *std::min_element(seconds.begin(), seconds.end());
}

// The threads spin between passes, so each needs a CPU.
int ThreadsThatFit(int threads) {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? std::min(threads, CPU_COUNT(&cpus)) : threads;
}

}  // namespace

double FloorSeconds(const Buffer* buffers, int count, int threads) {
  uint64_t bytes = 1;
  for (int i = 0; i < count; ++i) bytes += buffers[i].bytes;
  const int passes = std::clamp(static_cast<int>(kBytesToTime / bytes), 2, 1000);
  const int team = ThreadsThatFit(threads);
  double least = INFINITY;
  for (PassFunction pass : {Pass<false, false>, Pass<false, true>, Pass<true, false>, Pass<true, true>}) {
    least = std::min(least, LeastSeconds(pass, buffers, count, 1, passes));
    if (team > 1) least = std::min(least, LeastSeconds(pass, buffers, count, team, passes));
  }
  return least;
}

}  // namespace aicpu::bench
