// The replays with other numbers of CPUs, and other shards.
#pragma once

#include "replay.h"

namespace aicpu_check {

struct Allowances {
  bool any_values = false;    // the op is random
  bool shared_cells = false;  // tiling has duplicated indices, so shards may meet in a cell
};

// Holds each to the reference. False if one crashed or hung.
bool CheckShards(const Call& call, const Outcome& reference, Allowances allowed);

}  // namespace aicpu_check
