#include "threads/workers.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <utility>

#include "base/arithmetic.h"
#include "core/call_scope.h"
#include "threads/thread_pool.h"

namespace aicpu::lib_impl {
namespace {

// Enough that the others can take over from a late or slow thread. Small work has fewer, as each has its set-up.
constexpr int kMaxShardsPerThread = 8;

thread_local bool in_shard = false;

// Gives a thread the surroundings of the caller for whom it works, and puts its own back afterwards.
class ShardEnvironment {
 public:
  ShardEnvironment(CallScope* scope, const std::fenv_t* float_mode)
      : own_scope_(CallScope::Enter(scope)), was_in_shard_(std::exchange(in_shard, true)) {
    std::fegetenv(&own_float_mode_);
    std::fesetenv(float_mode);
  }
  ShardEnvironment(const ShardEnvironment&) = delete;
  ShardEnvironment& operator=(const ShardEnvironment&) = delete;

  ~ShardEnvironment() {
    std::fesetenv(&own_float_mode_);
    in_shard = was_in_shard_;
    CallScope::Enter(own_scope_);
  }

 private:
  CallScope* own_scope_;
  bool was_in_shard_;
  std::fenv_t own_float_mode_;
};

// Hands out shard numbers. Each slot first drains a contiguous queue of its own, so that a repeated call finds its
// data in the same core's cache, and then helps with the others.
class ShardQueues {
 public:
  ShardQueues(int64_t shards, int slots) : shards_(shards), count_(std::min(slots, kMaxQueues)) {
    for (int queue = 0; queue < count_; ++queue) queues_[queue].next.store(First(queue), std::memory_order_relaxed);
  }

  template <typename Visit>
  void Drain(int slot, const Visit& visit) {
    for (int i = 0; i < count_; ++i) {
      const int queue = (slot + i) % count_;
      const int64_t end = First(queue + 1);
      std::atomic<int64_t>& next = queues_[queue].next;
      while (next.load(std::memory_order_relaxed) < end) {
        const int64_t shard = next.fetch_add(1, std::memory_order_relaxed);
        if (shard < end) visit(shard);
      }
    }
  }

 private:
  static constexpr int kMaxQueues = 64;  // they live on the stack; further slots share them

  struct alignas(kCacheLine) Queue {
    std::atomic<int64_t> next;
  };

  int64_t First(int queue) const { return shards_ * queue / count_; }

  int64_t shards_;
  int count_;
  Queue queues_[kMaxQueues];
};

}  // namespace

int Workers::Capacity() const {
  if (count_ > 0) return count_;
  return executor_ != nullptr ? std::max(executor_->NumThreads(), 1) : GetNumThreads();
}

Workers Workers::Team(int64_t wanted) const {
  const int count = in_shard ? 1 : static_cast<int>(std::min<int64_t>(wanted, Capacity()));
  const int64_t shards =
      count_ > 0 ? shards_per_thread_ : std::min<int64_t>(CeilDiv(wanted, count), kMaxShardsPerThread);
  return {executor_, count, static_cast<int>(shards)};
}

void Workers::Split(int64_t total, int64_t grain, FunctionRef<Shard> body) const {
  const int64_t grains = CeilDiv(total, grain);
  const int64_t shard_size = CeilDiv(grains, int64_t{count_} * shards_per_thread_) * grain;
  const int64_t shards = CeilDiv(total, shard_size);
  const int slots = static_cast<int>(std::min<int64_t>(count_, shards));

  ShardQueues queues(shards, slots);
  CallScope* scope = CallScope::Current();
  std::fenv_t float_mode;
  std::fegetenv(&float_mode);
  std::atomic<bool> threw{false};
  std::exception_ptr exception;

  const auto task = [&](int slot) noexcept {
    const ShardEnvironment environment(scope, &float_mode);
    try {
      queues.Drain(slot, [&](int64_t shard) {
        const int64_t begin = shard * shard_size;
        if (!threw.load(std::memory_order_relaxed)) body({begin, begin + std::min(shard_size, total - begin), slot});
      });
    } catch (...) {
      if (!threw.exchange(true)) exception = std::current_exception();
    }
  };
  if (executor_ != nullptr) {
    executor_->Run(slots, std::cref(task));
  } else {
    RunWithHelpers(slots - 1, task);
  }
  if (exception) std::rethrow_exception(exception);
}

}  // namespace aicpu::lib_impl
