// Makes a larger call out of a test's, by repeating some of its tensors along one axis each.
#pragma once

#include <vector>

#include "call.h"

namespace aicpu_check {

// For each operand, the axis along which it is repeated.
using Tiling = std::vector<int>;
inline constexpr int kUntiled = -1;

struct Anchor {
  int operand;
  int axis;
};

// The axes that are worth growing, the likeliest first.
std::vector<Anchor> AnchorsOf(const Call& call);
// The tilings that grow this axis, the likeliest first. Only a replay can tell which of them give a valid call.
std::vector<Tiling> TilingsAround(const Call& call, Anchor anchor);

Call Tile(const Call& call, const Tiling& tiling, int64_t copies);
// With these, the largest tiled tensor has about `elements`, unless the call would take more than kMostBytes.
int64_t CopiesFor(const Call& call, const Tiling& tiling, int64_t elements);

}  // namespace aicpu_check
