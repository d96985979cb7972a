#include "threads/team.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <utility>

#include "base/arithmetic.h"
#include "threads/thread_pool.h"
#include "threads/thread_state.h"

namespace aicpu::lib_impl {
namespace {

// Gives a thread the surroundings of the caller for whom it works, and puts its own back afterwards.
class ShardEnvironment {
 public:
  ShardEnvironment(CallScope* call, const std::fenv_t* float_mode)
      : own_state_(std::exchange(this_thread, {call, /*in_shard=*/true})) {
    std::fegetenv(&own_float_mode_);
    std::fesetenv(float_mode);
  }
  ShardEnvironment(const ShardEnvironment&) = delete;
  ShardEnvironment& operator=(const ShardEnvironment&) = delete;

  ~ShardEnvironment() {
    std::fesetenv(&own_float_mode_);
    this_thread = own_state_;
  }

 private:
  ThreadState own_state_;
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
  static constexpr int kMaxQueues = 32;  // they live on the stack; further slots share them

  struct alignas(kCacheLine) Queue {
    std::atomic<int64_t> next;
  };

  int64_t First(int queue) const { return shards_ * queue / count_; }

  int64_t shards_;
  int count_;
  Queue queues_[kMaxQueues];
};

}  // namespace

void Team::Split(int64_t total, int64_t grain, FunctionRef<Shard> body) const {
  const int64_t grains = CeilDiv(total, grain);
  const int64_t shard_size = CeilDiv(grains, int64_t{count_} * shards_per_thread_) * grain;
  const int64_t shards = CeilDiv(total, shard_size);
  const int slots = static_cast<int>(std::min<int64_t>(count_, shards));

  ShardQueues queues(shards, slots);
  CallScope* call = this_thread.call;
  std::fenv_t float_mode;
  std::fegetenv(&float_mode);
  std::atomic<bool> threw{false};
  std::exception_ptr exception;

  const auto task = [&](int slot) noexcept {
    const ShardEnvironment environment(call, &float_mode);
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
