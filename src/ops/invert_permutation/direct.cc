#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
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
bool InvertDirectly(const Job<T>& job) {
  const Plan& plan = job.plan;
  const int64_t n = job.n;
  T* const y = job.y;
  plan.team.For(n, kGrain, [&](Shard shard) { std::memset(y + shard.begin, -1, shard.size() * sizeof(T)); });
  const auto in_order = [&](Shard shard) {
    return PlaceEach(job, shard, plan.fetch ? y : nullptr, [y](uint64_t target, int64_t i) { Store(y + target, i); });
  };
  const auto has_no_hole = [&](Shard shard) { return AllInRange(y + shard.begin, shard.size(), 0, n); };
  return (plan.period > 0 ? PlaceByColumns(job.x, n, plan.period, y, plan.team)
                          : plan.team.AllShards(n, kGrain, in_order)) &&
         plan.team.AllShards(n, kGrain, has_no_hole);
}

template bool InvertDirectly(const Job<int32_t>&);
template bool InvertDirectly(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
