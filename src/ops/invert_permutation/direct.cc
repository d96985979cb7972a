#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
#include "ops/invert_permutation/strategies.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// Goes down from each of x[begin, end) in steps of `period`, as far as `bottom`.
template <typename T>
bool PlaceBlock(const T* x, int64_t n, int64_t period, int64_t begin, int64_t end, int64_t bottom, T* y) {
  for (int64_t start = begin; start < end; ++start) {
    for (int64_t i = start; i < bottom; i += period) {
      const uint64_t target = x[i];
      if (target >= static_cast<uint64_t>(n)) return false;
      Store(y + target, i);
    }
  }
  return true;
}

// Takes x as a matrix of `period` columns, in blocks, and goes down each column of a block, which fills a cache line of
// y at one go. Blocks of the same columns follow each other, as their lines of y do.
template <typename T>
bool PlaceByColumns(const T* x, int64_t n, int64_t period, T* y, const Team& team) {
  constexpr int64_t kBandRows = kCacheLine / sizeof(T);
  constexpr int64_t kMaxBlockColumns = 1024;  // their lines of y are still cached when the next band comes
  const int64_t band = kBandRows * period;
  const int64_t bands = CeilDiv(n, band);
  const int64_t block_columns = CeilDiv(period, CeilDiv(period, kMaxBlockColumns));
  return team.AllUnits(bands * CeilDiv(period, block_columns), [=](int64_t block) {
    const int64_t first = block / bands * block_columns;
    const int64_t top = block % bands * band;
    return PlaceBlock(x, n, period, top + first, top + std::min(period, first + block_columns), std::min(n, top + band),
                      y);
  });
}

}  // namespace

template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, Landing landing, const Team& team) {
  team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  const auto in_order = [&](Shard shard) {
    return PlaceEach(x, shard, n, landing.far ? y : nullptr, [y](uint64_t target, int64_t i) { Store(y + target, i); });
  };
  return (landing.period > 0 ? PlaceByColumns(x, n, landing.period, y, team) : team.AllShards(n, kGrain, in_order)) &&
         team.AllShards(n, kGrain, [&](Shard shard) { return AllInRange(y + shard.begin, shard.size(), 0, n); });
}

template bool InvertDirectly(const int32_t*, int64_t, int32_t*, Landing, const Team&);
template bool InvertDirectly(const int64_t*, int64_t, int64_t*, Landing, const Team&);

}  // namespace aicpu::lib_impl::invert_permutation
