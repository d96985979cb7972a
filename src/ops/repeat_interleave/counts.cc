#include "ops/repeat_interleave/counts.h"

#include <algorithm>

#include "ops/planning.h"

namespace aicpu::lib_impl::repeat_interleave {

int64_t CountTotals::Add(Indices counts, int64_t length, const Machine& machine, const Budget& budget) {
  length_ = length;
  block_length_ = std::max(kLeastBlockLength, CeilDiv(length, kMaxBlocks));
  blocks_ = CeilDiv(length, block_length_);
  const double work = length * machine.costs.step / 2;
  TeamFor(work, machine, budget).For(blocks_, 1, [&](Shard shard) {
    for (int64_t block = shard.begin; block < shard.end; ++block) {
      const int64_t first = block * block_length_;
      total_after_[block] = SumOfCounts(counts + first, std::min(block_length_, length - first));
    }
  });
  int64_t total = 0;
  for (int64_t block = 0; block < blocks_; ++block) {
    if (total_after_[block] < 0 || __builtin_add_overflow(total, total_after_[block], &total)) return -1;
    total_after_[block] = total;
  }
  return total;
}

CountTotals::Place CountTotals::Find(Indices counts, int64_t index) const {
  const int64_t block = std::upper_bound(total_after_, total_after_ + blocks_, index) - total_after_;
  Place place{block * block_length_, index - (block > 0 ? total_after_[block - 1] : 0)};
  // Every shard may start in the same long block, so this skips pieces of it by their sums, which vectors find quickly.
  while (length_ - place.position > kLeastBlockLength) {
    const int64_t sum = SumOfCounts(counts + place.position, kLeastBlockLength);
    if (sum > place.copy) break;
    place = {place.position + kLeastBlockLength, place.copy - sum};
  }
  while (place.copy >= counts[place.position]) place.copy -= counts[place.position++];
  return place;
}

}  // namespace aicpu::lib_impl::repeat_interleave
