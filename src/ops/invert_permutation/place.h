// The steps that the strategies of InvertPermutation share, and what they cost.
#pragma once

#include <array>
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

struct NoMarks {};

// The loop of PlaceEach.
template <typename X, typename Y, typename Marks>
[[gnu::noinline]] bool PlaceValues(X x, Shard shard, uint64_t n, Y y, bool prefetch_cells, Marks marks) {
  constexpr int kBatch = kCacheLine / sizeof(x[0]);
  constexpr int64_t kValuesAhead = kReadAhead / sizeof(x[0]);
  constexpr int64_t kCellsAhead = 32;  // about as many misses as a core can have open
  const auto place = [=](int64_t i) {
    const uint64_t target = x[i];
    if (__builtin_expect(target >= n, 0)) return false;
    Store(&y[target], i);
    if constexpr (std::is_pointer_v<Marks>) Store(marks + target, 1);
    return true;
  };
  const auto prefetch_values = [=](int64_t i) __attribute__((always_inline)) {
    PrefetchLine(x.AddressAt(i + kValuesAhead));
    if (x.step != 1) PrefetchLine(x.AddressAt(i + kValuesAhead + kBatch / 2));
  };
  int64_t i = shard.begin;
  if (prefetch_cells && !std::is_pointer_v<Marks>) {
    i = StepAndPrefetch<kBatch>(i, shard.end - kCellsAhead, prefetch_values, [=](int64_t k) {
      PrefetchLine(y.AddressAt(x[k + kCellsAhead]));
      return place(k);
    });
  }
  // Values that land near each other mostly move up through y.
  const auto prefetch_both = [=](int64_t k) __attribute__((always_inline)) {
    prefetch_values(k);
    PrefetchLine(y.AddressAt(static_cast<uint64_t>(x[k]) + kValuesAhead));
  };
  return StepAndPrefetch<kBatch>(i, shard.end, prefetch_both, place) == shard.end;
}

// Sets cells[x[i]] = i for each i of the shard, and marks[x[i]] = 1. Stops and returns false at a value outside [0, n).
template <typename T, typename Cell, typename Marks = NoMarks>
bool PlaceEach(const Problem& p, const Machine& machine, Shard shard, Vector<const T> x, Vector<Cell> cells,
               Marks marks = {}) {
  const bool prefetch = p.spread != Spread::kNear && machine.WorthPrefetchingStores(p.size() * sizeof(Cell));
  return WithKnownSteps(x, cells,
                        [&](auto from, auto to) { return PlaceValues(from, shard, p.size(), to, prefetch, marks); });
}

// The first and last passes of Direct and Columns.
void MakeHoles(const Problem& p, const Team& team);
bool HasNoHole(const Problem& p, const Team& team);

// Writes the first `count` cells of y from some copies of it. False if all the copies have a hole in one cell.
inline constexpr int kMaxCopies = 3;  // merging more costs what they save
using Sources = std::array<const int32_t*, kMaxCopies>;
template <typename T>
bool Merge(const Sources& copies, int64_t count, Vector<T> y);

}  // namespace aicpu::lib_impl::invert_permutation
