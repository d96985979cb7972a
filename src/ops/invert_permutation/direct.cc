#include <atomic>
#include <cstring>

#include "ops/invert_permutation/strategies.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kGrain = 1024;

// The stores are atomic because two shards may hold the same value. That costs nothing: they are plain moves.
template <typename T>
bool Place(const T* x, int64_t begin, int64_t end, uint64_t n, T* y) {
#pragma GCC unroll 4
  for (int64_t i = begin; i < end; ++i) {
    const uint64_t target = x[i];
    if (target >= n) return false;
    __atomic_store_n(y + target, static_cast<T>(i), __ATOMIC_RELAXED);
  }
  return true;
}

}  // namespace

template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, const Workers& team) {
  std::atomic<bool> valid{true};
  team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  team.For(n, kGrain, [&](Shard shard) {
    if (!Place(x, shard.begin, shard.end, n, y)) valid = false;
  });
  team.For(n, kGrain, [&](Shard shard) {
    if (!AllInRange(y + shard.begin, shard.size(), 0, n)) valid = false;
  });
  return valid;
}

template bool InvertDirectly(const int32_t*, int64_t, int32_t*, const Workers&);
template bool InvertDirectly(const int64_t*, int64_t, int64_t*, const Workers&);

}  // namespace aicpu::lib_impl::invert_permutation
