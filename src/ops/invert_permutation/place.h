// What the strategies that do not sort have in common.
#pragma once

#include <cstdint>

#include "simd/prefetch.h"
#include "threads/team.h"

namespace aicpu::lib_impl::invert_permutation {

inline constexpr int64_t kGrain = 1024;

// Atomic because two shards may hold the same value. That costs nothing: it is a plain move.
template <typename T>
void Store(T* cell, int64_t value) {
  __atomic_store_n(cell, static_cast<T>(value), __ATOMIC_RELAXED);
}

// Calls place(x[i], i) for each i of the shard. Stops and returns false at a value outside [0, n). If `fetched` is not
// null, it is where `place` stores, and its cells are fetched ahead.
template <typename T, typename Cell, typename Place>
[[gnu::noinline]] bool PlaceEach(const T* x, Shard shard, uint64_t n, const Cell* fetched, Place place) {
  constexpr int64_t kBatch = kCacheLine / sizeof(T);
  const auto try_place = [=](int64_t i) {
    const uint64_t target = x[i];
    if (__builtin_expect(target >= n, 0)) return false;
    place(target, i);
    return true;
  };
  const auto fetch = [x](int64_t i) __attribute__((always_inline)) { PrefetchLine(AddressOf(x + i) + kReadAhead); };
  if (fetched == nullptr) return StepAndFetch<kBatch>(shard.begin, shard.end, fetch, try_place) == shard.end;
  return StepAndFetchStores<kBatch>(shard.begin, shard.end, fetched, x, fetch, try_place) == shard.end;
}

}  // namespace aicpu::lib_impl::invert_permutation
