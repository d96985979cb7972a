#pragma once

namespace aicpu_check {

// From now on, each call of a registered kernel is saved as PREFIX<number>.call, and announced by an event.
void StartRecording(const char* prefix);

}  // namespace aicpu_check
