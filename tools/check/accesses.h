// The replays against guard pages, with read-only inputs.
#pragma once

#include "replay.h"

namespace aicpu_check {

// Whether the kernel stays inside its tensors. An input that it writes is reported, and may be written from then on.
// `roomy` is the call's outcome with no guards, if there is one.
bool CheckAccesses(Call& call, const Setup& base, const Outcome* roomy = nullptr);

}  // namespace aicpu_check
