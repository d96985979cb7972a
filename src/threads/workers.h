// Splits a range of work among the threads that a call may use.
#pragma once

#include <atomic>
#include <cstdint>

#include "aicpu/threads.h"
#include "aicpu/types.h"
#include "base/function_ref.h"

namespace aicpu::lib_impl {

// One piece of the range. No two shards with the same `slot` run at once, so a slot can own scratch memory.
struct Shard {
  int64_t begin;
  int64_t end;
  int slot;  // below Workers::count()

  int64_t size() const { return end - begin; }
};

class Workers {
 public:
  Workers(DeviceType device, Executor* executor)
      : executor_(executor), count_(device == HOST || executor != nullptr ? 0 : 1) {}

  // How many threads there are, nested or not.
  int Capacity() const;

  // The team for work that is worth `wanted` threads. It has one thread inside a shard, as nested work runs inline.
  // Its size does not change afterwards, whatever SetNumThreads does. On a team, it only caps the size.
  Workers Limit(int64_t wanted) const { return wanted < 2 ? Workers(executor_, 1, 1) : Team(wanted); }

  // The size of a team that Limit() gave.
  int count() const { return count_; }

  // Covers [0, total) with shards that begin at multiples of `grain`. Each runs in the caller's floating-point mode
  // and reports errors to the caller's call. If one throws, those not yet begun are skipped and it is rethrown here.
  // For a team that Limit() gave.
  template <typename Body>
  void For(int64_t total, int64_t grain, const Body& body) const {
    if (count_ > 1 && total > grain) {
      Split(total, grain, body);
    } else if (total > 0) {
      body(Shard{0, total, 0});
    }
  }

  // The same for large units of work: calls body(unit, slot) for each.
  template <typename Body>
  void ForEach(int64_t units, const Body& body) const {
    For(units, 1, [&](Shard shard) {
      for (int64_t unit = shard.begin; unit < shard.end; ++unit) body(unit, shard.slot);
    });
  }

  // Whether holds(shard), or holds(unit), is true for all.
  template <typename Predicate>
  bool AllShards(int64_t total, int64_t grain, const Predicate& holds) const {
    std::atomic<bool> all{true};
    For(total, grain, [&](Shard shard) {
      if (!holds(shard)) all = false;
    });
    return all;
  }
  template <typename Predicate>
  bool AllUnits(int64_t units, const Predicate& holds) const {
    return AllShards(units, 1, [&](Shard shard) {
      while (shard.begin < shard.end && holds(shard.begin)) ++shard.begin;
      return shard.size() == 0;
    });
  }

 private:
  Workers(Executor* executor, int count, int shards_per_thread)
      : executor_(executor), count_(count), shards_per_thread_(shards_per_thread) {}

  Workers Team(int64_t wanted) const;
  void Split(int64_t total, int64_t grain, FunctionRef<Shard> body) const;

  Executor* executor_;
  int count_;  // 0 until it is known
  int shards_per_thread_ = 1;
};

}  // namespace aicpu::lib_impl
