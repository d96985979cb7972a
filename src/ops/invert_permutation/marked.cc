#include <cstring>

#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

template <typename T>
bool InvertAndMark(const Job<T>& job) {
  const Team& team = job.plan.team;
  char* marks = job.scratch.At(job.plan.marks);
  team.For(job.n, kGrain, [&](Shard shard) { std::memset(marks + shard.begin, 0, shard.size()); });
  const auto place = [&](Shard shard) {
    return PlaceEach(job, shard, kNoFetch, [y = job.y, marks](uint64_t target, int64_t i) {
      Store(y + target, i);
      Store(marks + target, 1);
    });
  };
  const auto has_no_hole = [&](Shard shard) { return std::memchr(marks + shard.begin, 0, shard.size()) == nullptr; };
  return team.AllShards(job.n, kGrain, place) && team.AllShards(job.n, kGrain, has_no_hole);
}

template bool InvertAndMark(const Job<int32_t>&);
template bool InvertAndMark(const Job<int64_t>&);

}  // namespace aicpu::lib_impl::invert_permutation
