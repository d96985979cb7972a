#include <atomic>
#include <cstring>

#include "ops/invert_permutation/strategies.h"
#include "runtime/scratch.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kGrain = 1024;

// The stores are atomic because two shards may hold the same value. That costs nothing: they are plain moves.
template <bool kMark, typename T>
bool Place(const T* x, Shard shard, uint64_t n, T* y, char* marks) {
#pragma GCC unroll 4
  for (int64_t i = shard.begin; i < shard.end; ++i) {
    const uint64_t target = x[i];
    if (target >= n) return false;
    __atomic_store_n(y + target, static_cast<T>(i), __ATOMIC_RELAXED);
    if constexpr (kMark) __atomic_store_n(marks + target, 1, __ATOMIC_RELAXED);
  }
  return true;
}

template <typename Predicate>
bool AllShards(const Workers& team, int64_t n, const Predicate& holds) {
  std::atomic<bool> all{true};
  team.For(n, kGrain, [&](Shard shard) {
    if (!holds(shard)) all = false;
  });
  return all;
}

}  // namespace

template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, const Workers& team) {
  team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  return AllShards(team, n, [&](Shard shard) { return Place<false>(x, shard, n, y, nullptr); }) &&
         AllShards(team, n, [&](Shard shard) { return AllInRange(y + shard.begin, shard.size(), 0, n); });
}

bool InvertAndMark(const int64_t* x, int64_t n, int64_t* y, const Workers& team) {
  const Scratch scratch(n);
  char* marks = scratch.Slot();
  team.For(n, kGrain, [&](Shard shard) { std::memset(marks + shard.begin, 0, shard.size()); });
  return AllShards(team, n, [&](Shard shard) { return Place<true>(x, shard, n, y, marks); }) &&
         AllShards(team, n, [&](Shard shard) { return std::memchr(marks + shard.begin, 0, shard.size()) == nullptr; });
}

template bool InvertDirectly(const int32_t*, int64_t, int32_t*, const Workers&);
template bool InvertDirectly(const int64_t*, int64_t, int64_t*, const Workers&);

}  // namespace aicpu::lib_impl::invert_permutation
