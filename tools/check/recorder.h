#pragma once

#include <string>

namespace aicpu_check {

// From now on, each call of a registered kernel is saved as PREFIX<number>.call, and announced by an event.
void StartRecording(const std::string& prefix);

}  // namespace aicpu_check
