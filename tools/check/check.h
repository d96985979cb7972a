#pragma once

#include <string>

#include "call.h"

namespace aicpu_check {

enum class Reach { kNone, kSerial, kSplitWhenTiled, kSplit };

// Runs every replay that suits the call. If a golden can judge its values, they go to `values_file`, unless that is "".
Reach CheckCall(Call call, const std::string& values_file);

}  // namespace aicpu_check
