#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
#include "ops/invert_permutation/strategies.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

template <typename T>
bool PlaceInOrder(const T* x, Shard shard, int64_t n, T* y) {
  return PlaceEach(x, shard, n, [y](uint64_t target, int64_t i) { Store(y + target, i); });
}

template <typename T>
bool PlaceFetchingAhead(const T* x, Shard shard, int64_t n, T* y) {
  constexpr int64_t kAhead = 64;  // about as many misses as a core can have open
  const int64_t last_fetch = std::max(shard.begin, shard.end - kAhead);
  const auto place = [x, y](uint64_t target, int64_t i) {
    PrefetchLine(AddressOf(y) + static_cast<uint64_t>(x[i + kAhead]) * sizeof(T));
    Store(y + target, i);
  };
  return PlaceEach(x, {shard.begin, last_fetch, 0}, n, place) && PlaceInOrder(x, {last_fetch, shard.end, 0}, n, y);
}

// Takes x as a matrix of `period` columns, and goes down each of the shard's in a band of rows, so that it fills a
// cache line of y at one go.
template <typename T>
bool PlaceByColumns(const T* x, Shard columns, int64_t period, int64_t n, T* y) {
  constexpr int64_t kBandRows = kCacheLine / sizeof(T);
  const int64_t band = kBandRows * period;
  constexpr int64_t kColumnsAtOnce = 1024;  // their lines of y are still cached when the next band comes
  for (int64_t first = columns.begin; first < columns.end; first += kColumnsAtOnce) {
    for (int64_t top = 0; top < n; top += band) {
      const int64_t bottom = std::min(n, top + band);
      for (int64_t column = first; column < std::min(columns.end, first + kColumnsAtOnce); ++column) {
        for (int64_t i = top + column; i < bottom; i += period) {
          const uint64_t target = x[i];
          if (target >= static_cast<uint64_t>(n)) return false;
          Store(y + target, i);
        }
      }
    }
  }
  return true;
}

}  // namespace

template <typename T>
bool InvertDirectly(const T* x, int64_t n, T* y, Landing landing, const Workers& team) {
  team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  const auto by_columns = [&](Shard columns) { return PlaceByColumns(x, columns, landing.period, n, y); };
  const auto in_order = [&](Shard shard) {
    return landing.far ? PlaceFetchingAhead(x, shard, n, y) : PlaceInOrder(x, shard, n, y);
  };
  return (landing.period > 0 ? AllShards(team, landing.period, kCacheLine / sizeof(T), by_columns)
                             : AllShards(team, n, kGrain, in_order)) &&
         AllShards(team, n, kGrain, [&](Shard shard) { return AllInRange(y + shard.begin, shard.size(), 0, n); });
}

template bool InvertDirectly(const int32_t*, int64_t, int32_t*, Landing, const Workers&);
template bool InvertDirectly(const int64_t*, int64_t, int64_t*, Landing, const Workers&);

}  // namespace aicpu::lib_impl::invert_permutation
