// Tells where a kernel was when it crashed.
#pragma once

#include "replay/setup.h"

namespace aicpu_check {

// As gettid, which glibc has only from 2.30.
int ThreadId();

Frames CurrentFrames();

// From now on, a fatal signal is described in `trace`. The process then calls `on_signal`, if there is one, and ends.
void TraceSignals(Trace& trace, void (*on_signal)() = nullptr);

// Whether the instruction that raised the traced signal is an atomic update.
bool IsAtomic(const Trace& trace);

}  // namespace aicpu_check
