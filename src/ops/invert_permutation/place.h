// What the strategies have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ops/invert_permutation/strategies.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::invert_permutation {

inline constexpr int64_t kGrain = 1024;

// Atomic because two shards may hold the same value. That costs nothing: it is a plain move.
template <typename T>
void Store(T* cell, int64_t value) {
  __atomic_store_n(cell, static_cast<T>(value), __ATOMIC_RELAXED);
}

// Calls visit(values, first, count) on the shard's part of x, as long as it returns true. A strided x comes in blocks.
template <typename T, typename Visit>
bool ForEachBlock(const Job<T>& job, Shard shard, const Visit& visit) {
  constexpr int64_t kBlock = 256;
  const int64_t step = job.x_step;
  if (step == 1) return visit(job.x + shard.begin, shard.begin, shard.size());
  for (int64_t first = shard.begin; first < shard.end; first += kBlock) {
    const int64_t count = std::min(kBlock, shard.end - first);
    T values[kBlock];
    for (int64_t k = 0; k < count; ++k) values[k] = job.x[(first + k) * step];
    if (!visit(values, first, count)) return false;
  }
  return true;
}

inline constexpr std::nullptr_t kNoFetch = nullptr;

template <typename T, typename Cells, typename Place>
[[gnu::noinline]] bool PlaceValues(const T* values, int64_t first, int64_t count, uint64_t n, Cells fetched,
                                   Place place) {
  constexpr int64_t kBatch = kCacheLine / sizeof(T);
  const auto try_place = [=](int64_t k) {
    const uint64_t target = values[k];
    if (__builtin_expect(target >= n, 0)) return false;
    place(target, first + k);
    return true;
  };
  const auto fetch = [values](int64_t k) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(values + k) + kReadAhead);
  };
  if constexpr (std::is_pointer_v<Cells>) {
    if (fetched != nullptr) return StepAndFetchStores<kBatch>(0, count, fetched, values, fetch, try_place) == count;
  }
  return StepAndFetch<kBatch>(0, count, fetch, try_place) == count;
}

// Calls place(x[i], i) for each i of the shard. Stops and returns false at a value outside [0, n). If `fetched` is not
// null, it is where `place` stores, and its cells are fetched ahead.
template <typename T, typename Cells, typename Place>
bool PlaceEach(const Job<T>& job, Shard shard, Cells fetched, const Place& place) {
  return ForEachBlock(job, shard, [&](const T* values, int64_t first, int64_t count) {
    return PlaceValues(values, first, count, job.n, fetched, place);
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
