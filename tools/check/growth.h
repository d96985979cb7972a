// The replays of a call that is tiled until ParallelFor splits it.
#pragma once

#include "replay.h"

namespace aicpu_check {

// The reference is the call's outcome, with every output written in full. Returns whether a tiling was split.
bool CheckTiled(const Call& call, const Outcome& reference);

}  // namespace aicpu_check
