// What the strategies that do not sort have in common.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/workers.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::invert_permutation {

inline constexpr int64_t kGrain = 1024;

// Atomic because two shards may hold the same value. That costs nothing: it is a plain move.
template <typename T>
void Store(T* cell, int64_t value) {
  __atomic_store_n(cell, static_cast<T>(value), __ATOMIC_RELAXED);
}

// Calls place(x[i], i) for each i of the shard. Stops and returns false at a value outside [0, n).
template <typename T, typename Place>
[[gnu::noinline]] bool PlaceEach(const T* x, Shard shard, uint64_t n, Place place) {
  constexpr int64_t kBatch = kCacheLine / sizeof(T);
  const auto try_place = [=](int64_t i) {
    const uint64_t target = x[i];
    if (__builtin_expect(target >= n, 0)) return false;
    place(target, i);
    return true;
  };
  int64_t i = shard.begin;
  for (; i + kBatch <= shard.end; i += kBatch) {
    PrefetchLine(AddressOf(x + i) + kReadAhead);
#pragma GCC unroll 16
    for (int64_t k = 0; k < kBatch; ++k) {
      if (!try_place(i + k)) return false;
    }
  }
  while (i < shard.end && try_place(i)) ++i;
  return i == shard.end;
}

template <typename Predicate>
bool AllShards(const Workers& team, int64_t total, int64_t grain, const Predicate& holds) {
  std::atomic<bool> all{true};
  team.For(total, grain, [&](Shard shard) {
    if (!holds(shard)) all = false;
  });
  return all;
}

}  // namespace aicpu::lib_impl::invert_permutation
