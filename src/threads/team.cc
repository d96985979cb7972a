#include "threads/team.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>

#include "base/arithmetic.h"
#include "platform/cancellation.h"
#include "threads/executor.h"
#include "threads/thread_pool.h"
#include "threads/thread_state.h"

namespace aicpu::lib_impl {
namespace {

// Gives a thread the floating-point mode of the caller for whom it works, and puts its own back afterwards.
class FloatModeTaken {
 public:
  explicit FloatModeTaken(const std::fenv_t& mode) {
    std::fegetenv(&own_);
    std::fesetenv(&mode);
  }
  FloatModeTaken(const FloatModeTaken&) = delete;
  FloatModeTaken& operator=(const FloatModeTaken&) = delete;
  ~FloatModeTaken() { std::fesetenv(&own_); }

 private:
  std::fenv_t own_;
};

// Hands out shard numbers. Each task first drains a contiguous queue of its own, so that a repeated call finds its
// data in the same core's cache, and then helps with the others.
class ShardQueues {
 public:
  ShardQueues(int64_t shards, int slots) : shards_(shards), count_(std::min(slots, kMaxQueues)) {
    for (int queue = 0; queue < count_; ++queue) queues_[queue].next.store(First(queue), std::memory_order_relaxed);
  }

  template <typename Visit>
  void Drain(int task, const Visit& visit) {
    for (int i = 0; i < count_; ++i) {
      const int queue = (task + i) % count_;
      const int64_t end = First(queue + 1);
      std::atomic<int64_t>& next = queues_[queue].next;
      while (next.load(std::memory_order_relaxed) < end) {
        const int64_t shard = next.fetch_add(1, std::memory_order_relaxed);
        if (shard < end) visit(shard);
      }
    }
  }

  bool drained() const {
    for (int queue = 0; queue < count_; ++queue) {
      if (queues_[queue].next.load(std::memory_order_relaxed) < First(queue + 1)) return false;
    }
    return true;
  }

 private:
  static constexpr int kMaxQueues = 32;  // they live on the stack; further tasks share them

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
  const Role callers = CurrentRole();
  std::fenv_t float_mode;
  std::fegetenv(&float_mode);
  std::atomic<bool> threw{false};
  std::exception_ptr exception;

  const auto task = [&](int slot, int index) noexcept {
    // Built-in shards need no state, and so no memory. A helper that lacks it leaves users' shards to the others.
    ThreadState* thread = callers.splits_users_work ? ThreadState::Get() : nullptr;
    if (callers.splits_users_work && thread == nullptr) return;
    const RoleTaken role(thread, {callers.call, /*splits_users_work=*/false, /*in_shard=*/true});
    const FloatModeTaken mode(float_mode);
    const CancellationDeferred on_helper;
    try {
      queues.Drain(index, [&](int64_t shard) {
        const int64_t begin = shard * shard_size;
        if (!threw.load(std::memory_order_relaxed)) body({begin, begin + std::min(shard_size, total - begin), slot});
      });
    } catch (...) {
      if (!threw.exchange(true)) exception = std::current_exception();
    }
  };
  const CancellationDeferred on_caller;
  if (executor_ != nullptr) {
    OfferTasks(*executor_, slots, task);
    if (!queues.drained()) task(0, 0);
  } else {
    RunWithHelpers(slots - 1, [&](int slot) { task(slot, slot); });
  }
  if (exception) std::rethrow_exception(exception);
}

}  // namespace aicpu::lib_impl
