// The library's own threads. They start on first need, sleep when idle, and start afresh in the child of a fork.
#pragma once

#include "base/function_ref.h"

namespace aicpu::lib_impl {

// Runs task(0) on this thread, and offers task(1) to task(helpers) to the pool. An offer that no worker has taken when
// task(0) returns is withdrawn, so the caller never waits for a thread to wake, or for one that could not be created.
// Any task must therefore be able to do all the work. Tasks must not throw.
void RunWithHelpers(int helpers, FunctionRef<int> task);

// After a change of the thread count: workers beyond `most` end as soon as they are idle.
void RetireWorkers(int most);

}  // namespace aicpu::lib_impl
