// The steps that the strategies of InvertPermutation share, and what they cost.
#pragma once

#include <cstring>
#include <type_traits>

#include "ops/invert_permutation/strategies.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::invert_permutation {

inline constexpr int64_t kGrain = 1024;  // shards begin at multiples of this many values
inline constexpr int kHole = -1;         // every bit is set

// A step of 1 that the compiler knows.
using Dense = std::integral_constant<int64_t, 1>;

// A tensor of rank 1.
template <typename T, typename Step = int64_t>
struct Vector {
  T& operator[](int64_t i) const { return data[i * step]; }
  // For prefetching: `i` may be out of range.
  uintptr_t AddressAt(uint64_t i) const { return AddressOf(data) + i * step * sizeof(T); }

  T* data;
  Step step = {};
};

// Returns use(x, y), with vectors of the tensors' dtype.
template <typename Use>
auto VisitVectors(const Problem& p, const Use& use) {
  const auto use_as = [&](auto zero) {
    using T = decltype(zero);
    return use(Vector<const T>{p.x.as<T>(), p.x.step()}, Vector<T>{p.y.as<T>(), p.y.step()});
  };
  return p.x.dtype == DT_INT32 ? use_as(int32_t{}) : use_as(int64_t{});
}

// Returns use(x, y), with steps that the compiler knows if both are 1.
template <typename T, typename Cell, typename Use>
bool WithKnownSteps(Vector<const T> x, Vector<Cell> y, const Use& use) {
  return x.step == 1 && y.step == 1 ? use(Vector<const T, Dense>{x.data}, Vector<Cell, Dense>{y.data}) : use(x, y);
}

// What the store of a value adds to its step, when the values are placed in order in cells of this width.
inline double AccessTime(const Problem& p, const Machine& machine, int64_t cell_bytes) {
  const int64_t bytes = p.size() * cell_bytes;
  if (p.spread == Spread::kNear) return 0;
  const int64_t within = p.spread == Spread::kApart ? std::min(bytes, 2 * machine.caches.own) : bytes;
  const double evictions = p.spread == Spread::kCrowded ? 6 * machine.costs.step : 0;
  const double slower = machine.last_cache_is_slow ? 2 * machine.costs.last_access : 0;
  return machine.AccessTime(within) + evictions + slower * Machine::ShareBeyond(2 * machine.caches.own, within);
}

// The time to pass over x or y so many times in all. Of the passes over y, `in_vectors` are slower if it has a stride.
inline double PassesTime(const Problem& p, const Machine& machine, double passes, int in_vectors = 0) {
  const double strided = p.y.dense() ? 0 : in_vectors * machine.costs.step * p.size();
  return machine.PassTime(passes * p.x.bytes, 2 * p.x.bytes) + strided;
}

// The plan for so much work, in three passes that each wake the team.
inline Plan PlanThreePasses(double work, const Machine& machine, const Budget& budget) {
  const Team team = TeamFor(work / 3, machine, budget);
  return {3 * TimeOf(work / 3, team, machine), team};
}

// Atomic because two shards may hold the same value. That costs nothing: it is a plain move.
template <typename T>
void Store(T* cell, int64_t value) {
  __atomic_store_n(cell, static_cast<T>(value), __ATOMIC_RELAXED);
}

// Calls visit(i, x[i]) for each i in [begin, end), and prefetch(i) before each batch of them. False as soon as a
// visit is. A negative value is passed as 2^31 or more.
template <typename T, typename Step, typename ReadAhead, typename Visit>
[[gnu::always_inline]] inline bool AllValues(Vector<const T, Step> x, int64_t begin, int64_t end,
                                             const ReadAhead& prefetch, const Visit& visit) {
  // With a stride, a longer batch would run out of registers for its offsets.
  constexpr int kBatch = std::is_same_v<Step, Dense> ? kCacheLine / sizeof(T) : 4;
  // Two values share a load where they can. While stores miss the first-level cache, that cache is busy moving lines,
  // and every load adds to the time.
  if constexpr (sizeof(T) == 4 && std::is_same_v<Step, Dense>) {
    for (; begin + kBatch <= end; begin += kBatch) {
      prefetch(begin);
#pragma GCC unroll 8
      for (int k = 0; k < kBatch; k += 2) {
        uint64_t pair = 0;
        std::memcpy(&pair, &x[begin + k], sizeof(pair));
        if (__builtin_expect(!visit(begin + k, pair & UINT32_MAX) || !visit(begin + k + 1, pair >> 32), 0))
          return false;
      }
    }
    while (begin < end && visit(begin, x[begin])) ++begin;
    return begin >= end;
  } else {
    return StepAndPrefetch<kBatch>(begin, end, prefetch, [&](int64_t i) { return visit(i, x[i]); }) >= end;
  }
}

// Prefetches what AllValues will read some time after x[i].
template <typename X>
[[gnu::always_inline]] inline void PrefetchValues(X x, int64_t i) {
  PrefetchLine(x.AddressAt(i + kReadAhead / sizeof(x[0])));
}

struct NoMarks {};

// The loop of PlaceEach.
template <typename X, typename Y, typename Marks>
[[gnu::noinline]] bool PlaceValues(X x, Shard shard, uint64_t n, Y y, Spread spread, bool prefetch_cells, Marks marks) {
  constexpr int64_t kCellsAhead = 32;  // about as many misses as a core can have open
  const auto place = [=](int64_t i, uint64_t target) {
    if (__builtin_expect(target >= n, 0)) return false;
    Store(&y[target], i);
    if constexpr (std::is_pointer_v<Marks>) Store(marks + target, 1);
    return true;
  };
  if (prefetch_cells && !std::is_pointer_v<Marks> && shard.size() > kCellsAhead) {
    const auto prefetch = [=](int64_t i) __attribute__((always_inline)) { PrefetchValues(x, i); };
    const bool in_range = AllValues(x, shard.begin, shard.end - kCellsAhead, prefetch, [=](int64_t i, uint64_t target) {
      PrefetchLine(y.AddressAt(x[i + kCellsAhead]));
      return place(i, target);
    });
    if (!in_range) return false;
    shard.begin = shard.end - kCellsAhead;
  }
  // Values that land near each other mostly move up through y.
  const auto prefetch = [=](int64_t i) __attribute__((always_inline)) {
    PrefetchValues(x, i);
    if (spread != Spread::kFar) PrefetchLine(y.AddressAt(static_cast<uint64_t>(x[i]) + kReadAhead / sizeof(x[0])));
  };
  return AllValues(x, shard.begin, shard.end, prefetch, place);
}

// Sets cells[x[i]] = i for each i of the shard, and marks[x[i]] = 1. Stops and returns false at a value outside [0, n).
template <typename T, typename Cell, typename Marks = NoMarks>
bool PlaceEach(const Problem& p, const Machine& machine, Shard shard, Vector<const T> x, Vector<Cell> cells,
               Marks marks = {}) {
  const bool prefetch = p.spread != Spread::kNear && machine.WorthPrefetchingStores(p.size() * sizeof(Cell));
  return WithKnownSteps(
      x, cells, [&](auto from, auto to) { return PlaceValues(from, shard, p.size(), to, p.spread, prefetch, marks); });
}

// The first and last passes of the strategies that place the values in y itself: over a part of it, or over all.
void MakeHoles(const Problem& p, Shard part);
bool HasNoHole(const Problem& p, Shard part);
void MakeHoles(const Problem& p, const Team& team);
bool HasNoHole(const Problem& p, const Team& team);

}  // namespace aicpu::lib_impl::invert_permutation
