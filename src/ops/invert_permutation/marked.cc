#include <cstring>

#include "ops/invert_permutation/place.h"
#include "ops/invert_permutation/strategies.h"
#include "ops/slots.h"

namespace aicpu::lib_impl::invert_permutation {

bool InvertAndMark(const int64_t* x, int64_t n, int64_t* y, const Team& team) {
  const Slots scratch(n);
  char* marks = scratch.Slot();
  const auto place = [y, marks](uint64_t target, int64_t i) {
    Store(y + target, i);
    Store(marks + target, 1);
  };
  team.For(n, kGrain, [&](Shard shard) { std::memset(marks + shard.begin, 0, shard.size()); });
  return team.AllShards(n, kGrain, [&](Shard shard) {
    return PlaceEach<int64_t, char>(x, shard, n, /*fetched=*/nullptr, place);
  }) && team.AllShards(n, kGrain, [&](Shard shard) {
    return std::memchr(marks + shard.begin, 0, shard.size()) == nullptr;
  });
}

}  // namespace aicpu::lib_impl::invert_permutation
