// Calls into a host's executor. One that throws costs speed, but cannot fail a call that may have begun to write.
#pragma once

#include "aicpu/threads.h"
#include "base/function_ref.h"

namespace aicpu::lib_impl {

// The executor's count of threads, or 1 if it throws or gives less.
int ThreadsOf(const Executor& executor);

// Offers `tasks` runs of task(slot, index). Each run has a slot of its own below `tasks`; the index is the executor's.
// On return none is running and none will start. It may be that none ran. Tasks must not throw.
void OfferTasks(Executor& executor, int tasks, FunctionRef<int, int> task);

}  // namespace aicpu::lib_impl
