// The replays with outputs that hold one pattern, and then another.
#pragma once

#include <vector>

#include "replay.h"

namespace aicpu_check {

inline constexpr char kFill = '\xA5';

enum class Coverage {
  kFull,
  kGaps,       // some of an output is left as it was, rightly or not
  kReadFirst,  // the result depends on what an output held
};

// `inferred` has what inference gives for each output.
Coverage CheckFills(const Call& call, const Setup& base, const std::vector<Spec>& inferred);

}  // namespace aicpu_check
