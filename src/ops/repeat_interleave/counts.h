#pragma once

#include <cstdint>

#include "platform/machine.h"
#include "simd/indices.h"
#include "threads/budget.h"

namespace aicpu::lib_impl::repeat_interleave {

// Running totals of the counts, at enough points that a shard can find where it starts without reading them all.
class CountTotals {
 public:
  // A place in the output along the axis: `copy` copies of the slice at `position` come before it.
  struct Place {
    int64_t position;
    int64_t copy;
  };

  // Adds up the counts. Returns their sum, or -1 if a count is negative or the sum overflows.
  int64_t Add(Indices counts, int64_t length, const Machine& machine, const Budget& budget);

  // The place of copy number `index`, which is below the sum.
  Place Find(Indices counts, int64_t index) const;

 private:
  static constexpr int64_t kMaxBlocks = 256;         // a few for each thread of a large machine
  static constexpr int64_t kLeastBlockLength = 256;  // a shorter sum is mostly set-up

  int64_t length_;
  int64_t block_length_;
  int64_t blocks_;
  int64_t total_after_[kMaxBlocks];
};

}  // namespace aicpu::lib_impl::repeat_interleave
