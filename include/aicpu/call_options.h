// What a host lends to a call: its threads and its memory.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "aicpu/threads.h"

namespace aicpu {

// All of it is borrowed until the call returns.
struct CallOptions {
  Executor* executor = nullptr;  // null for the library's pool
  // Gives all of the call's scratch, on the calling thread, and has it back before the call ends. Null for the heap.
  std::pmr::memory_resource* scratch_memory = nullptr;
  // In bytes, or 0 for none. The call takes a slower plan that fits, or fails with "out of memory" before it writes.
  size_t scratch_limit = 0;
};

}  // namespace aicpu
