// What the strategies have in common.
#pragma once

#include "ops/invert_permutation/strategies.h"

namespace aicpu::lib_impl::invert_permutation {

inline constexpr int64_t kGrain = 1024;

// Atomic because two shards may hold the same value. That costs nothing: it is a plain move.
template <typename T>
void Store(T* cell, int64_t value) {
  __atomic_store_n(cell, static_cast<T>(value), __ATOMIC_RELAXED);
}

struct NoMarks {};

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

// Returns use(x, y), with steps that the compiler knows if both are 1.
template <typename T, typename Cell, typename Use>
bool WithKnownSteps(Vector<const T> x, Vector<Cell> y, const Use& use) {
  return x.step == 1 && y.step == 1 ? use(Vector<const T, Dense>{x.data}, Vector<Cell, Dense>{y.data}) : use(x, y);
}

// Sets cells[x[i]] = i for each i of the shard, and marks[x[i]] = 1. Stops and returns false at a value outside [0, n).
template <typename T, typename Cell, typename Marks = NoMarks>
bool PlaceEach(const Job<T>& job, Shard shard, Vector<Cell> cells, Marks marks = {}) {
  return WithKnownSteps(job.x, cells,
                        [&](auto x, auto y) { return PlaceValues(x, shard, job.n, y, job.plan.prefetch, marks); });
}

}  // namespace aicpu::lib_impl::invert_permutation
