// Makes a larger call out of a test's, by repeating some of its tensors along one axis each.
#pragma once

#include <vector>

#include "record/call.h"

namespace aicpu_check {

// For each operand, the axis along which it is repeated.
using Tiling = std::vector<int>;
inline constexpr int kUntiled = -1;

// The axis that a tiling sets out to grow. The other tensors are tiled to suit it.
struct Anchor {
  int operand;
  int axis;
};

// The axes that are worth growing, the likeliest first.
std::vector<Anchor> AnchorsOf(const Call& call);
// The tilings that grow this axis, the likeliest first. Only a replay can tell which of them give a valid call.
std::vector<Tiling> TilingsAround(const Call& call, Anchor anchor);

Call Tile(const Call& call, const Tiling& tiling, int64_t copies);
// How many copies give the largest tiled tensor about `elements`, or as many as fit in kMaxCallBytes.
int64_t CopiesFor(const Call& call, const Tiling& tiling, int64_t elements);

}  // namespace aicpu_check
