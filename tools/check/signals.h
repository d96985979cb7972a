// Tells where a kernel was when it crashed.
#pragma once

#include "setup.h"

namespace aicpu_check {

Frames CurrentFrames();

// From now on, a fatal signal is described in `trace`. The process then calls `last_words`, if any, and ends.
void TraceSignals(Trace& trace, void (*last_words)() = nullptr);

// Whether the instruction that raised the traced signal is an atomic update.
bool IsAtomic(const Trace& trace);

}  // namespace aicpu_check
