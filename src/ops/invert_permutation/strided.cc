#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

template <typename T>
bool InvertStrided(const Job<T>& job) {
  const Team& team = job.plan.team;
  const auto cell = [y = job.y, step = job.y_step](int64_t i) { return y + i * step; };
  team.For(job.n, kGrain, [&](Shard shard) {
    for (int64_t i = shard.begin; i < shard.end; ++i) *cell(i) = -1;
  });
  const auto place = [&](Shard shard) {
    return PlaceEach(job, shard, kNoFetch, [cell](int64_t target, int64_t i) { Store(cell(target), i); });
  };
  const auto has_no_hole = [&](Shard shard) {
    T signs = 0;
    for (int64_t i = shard.begin; i < shard.end; ++i) signs |= *cell(i);
    return signs >= 0;
  };
  return team.AllShards(job.n, kGrain, place) && team.AllShards(job.n, kGrain, has_no_hole);
}

template bool InvertStrided(const Job<int32_t>&);
template bool InvertStrided(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
