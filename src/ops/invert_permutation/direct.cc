#include <algorithm>
#include <cstring>

#include "ops/invert_permutation/place.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// Goes down from each of x[begin, end) in steps of `period`, as far as `bottom`.
template <typename X, typename Y>
[[gnu::noinline]] bool PlaceBlock(X x, uint64_t n, int64_t period, int64_t begin, int64_t end, int64_t bottom, Y y,
                                  bool prefetch) {
  constexpr int64_t kColumnsAhead = 8;
  for (int64_t start = begin; start < std::min(end, bottom); ++start) {
    if (const int64_t later = start + kColumnsAhead; prefetch && later < bottom) {
      PrefetchLine(y.AddressAt(x[later]));
      PrefetchLine(y.AddressAt(x[later]) + kCacheLine);
    }
    if (prefetch && start % kColumnsAhead == 0) {
      for (int64_t i = start; i < bottom; i += period) PrefetchLine(x.AddressAt(i + 8 * kColumnsAhead));
    }
    for (int64_t i = start; i < bottom; i += period) {
      const uint64_t target = x[i];
      if (target >= n) return false;
      Store(&y[target], i);
    }
  }
  return true;
}

// Takes x as a matrix of `period` columns, in blocks, and goes down each column of a block, which fills a cache line of
// y at one go. Blocks of the same columns follow each other, as their lines of y do.
template <typename T>
bool PlaceByColumns(const Job<T>& job) {
  constexpr int64_t kBandRows = kCacheLine / sizeof(T);
  constexpr int64_t kMaxBlockColumns = 1024;  // their lines of y are still cached when the next band comes
  const int64_t n = job.n;
  const int64_t period = job.plan.period;
  const int64_t band = kBandRows * period;
  const int64_t bands = CeilDiv(n, band);
  const int64_t block_columns = CeilDiv(period, CeilDiv(period, kMaxBlockColumns));
  return job.plan.team.AllUnits(bands * CeilDiv(period, block_columns), [&](int64_t block) {
    const int64_t first = block / bands * block_columns;
    const int64_t top = block % bands * band;
    return WithKnownSteps(job.x, job.y, [&](auto x, auto y) {
      return PlaceBlock(x, n, period, top + first, top + std::min(period, first + block_columns),
                        std::min(n, top + band), y, job.plan.prefetch);
    });
  });
}

template <typename T>
bool InvertAndMark(const Job<T>& job) {
  const Team& team = job.plan.team;
  char* marks = job.scratch.At(job.plan.marks);
  team.For(job.n, kGrain, [&](Shard shard) { std::memset(marks + shard.begin, 0, shard.size()); });
  const auto place = [&](Shard shard) { return PlaceEach(job, shard, job.y, marks); };
  const auto has_no_hole = [&](Shard shard) { return std::memchr(marks + shard.begin, 0, shard.size()) == nullptr; };
  return team.AllShards(job.n, kGrain, place) && team.AllShards(job.n, kGrain, has_no_hole);
}

template <typename T>
void MakeHoles(Vector<T> y, Shard shard) {
  if (y.step == 1) {
    std::memset(&y[shard.begin], -1, shard.size() * sizeof(T));
    return;
  }
  for (int64_t i = shard.begin; i < shard.end; ++i) y[i] = -1;
}

template <typename T>
bool HasNoHole(Vector<T> y, Shard shard) {
  if (y.step == 1) return AllInRange(&y[shard.begin], shard.size(), 0, INT64_MAX);
  T signs = 0;
  for (int64_t i = shard.begin; i < shard.end; ++i) signs |= y[i];
  return signs >= 0;
}

}  // namespace

template <typename T>
bool InvertDirectly(const Job<T>& job) {
  if (job.plan.strategy == Strategy::kMarked) return InvertAndMark(job);
  const Team& team = job.plan.team;
  team.For(job.n, kGrain, [&](Shard shard) { MakeHoles(job.y, shard); });
  const auto place = [&](Shard shard) { return PlaceEach(job, shard, job.y); };
  return (job.plan.period > 0 ? PlaceByColumns(job) : team.AllShards(job.n, kGrain, place)) &&
         team.AllShards(job.n, kGrain, [&](Shard shard) { return HasNoHole(job.y, shard); });
}

template bool InvertDirectly(const Job<int32_t>&);
template bool InvertDirectly(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
