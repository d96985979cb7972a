// The replays with other numbers of CPUs, and other shards.
#pragma once

#include "replay.h"

namespace aicpu_check {

struct Allowances {
  bool any_values = false;    // the op is random
  bool shared_cells = false;  // tiling has duplicated indices, so shards may meet in a cell
  bool long_sums = false;     // tiling may have lengthened a sum, whose order then shows in more than its last bits
};

// Holds each to the reference. False if one crashed or hung.
bool CheckShards(const Call& call, const Outcome& reference, Allowances allowed);

}  // namespace aicpu_check
