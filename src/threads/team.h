// Splits a range of work among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "aicpu/threads.h"
#include "base/function_ref.h"

namespace aicpu::lib_impl {

// One piece of the range. No two shards with the same `slot` run at once, so a slot can own scratch memory.
struct Shard {
  int64_t begin;
  int64_t end;
  int slot;  // below Team::count()

  int64_t size() const { return end - begin; }
};

// The threads that a plan has taken. Its size stays, whatever SetNumThreads does.
class Team {
 public:
  // The calling thread alone.
  Team() = default;

  int count() const { return count_; }

  // A team of no more than `most` of these threads.
  Team Limit(int64_t most) const {
    return {executor_, static_cast<int>(std::clamp<int64_t>(most, 1, count_)), shards_per_thread_};
  }

  // Covers [0, total) with shards that begin at multiples of `grain`. Each runs in the caller's floating-point mode.
  // If one throws, those not yet begun are skipped and it is rethrown here. Only users' shards may count on having a
  // ThreadState, and so report errors or split again.
  template <typename Body>
  void For(int64_t total, int64_t grain, const Body& body) const {
    if (count_ > 1 && total > grain) {
      Split(total, grain, body);
    } else if (total > 0) {
      body(Shard{0, total, 0});
    }
  }

  // Like For, for large units of work: calls body(unit, slot) for each.
  template <typename Body>
  void ForEach(int64_t units, const Body& body) const {
    For(units, 1, [&](Shard shard) {
      for (int64_t unit = shard.begin; unit < shard.end; ++unit) body(unit, shard.slot);
    });
  }

  // Like For and ForEach, but they return whether `holds` returned true each time.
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
      while (shard.begin < shard.end && holds(shard.begin, shard.slot)) ++shard.begin;
      return shard.size() == 0;
    });
  }

 private:
  friend struct Budget;

  Team(Executor* executor, int count, int shards_per_thread)
      : executor_(executor), count_(count), shards_per_thread_(shards_per_thread) {}

  void Split(int64_t total, int64_t grain, FunctionRef<Shard> body) const;

  Executor* executor_ = nullptr;
  int count_ = 1;
  int shards_per_thread_ = 1;
};

}  // namespace aicpu::lib_impl
