// How a call runs: on which threads, in what memory, and with which checks.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "aicpu/threads.h"

namespace aicpu {

// The executor and the memory resource are borrowed until the call returns.
struct CallOptions {
  Executor* executor = nullptr;  // null for the library's pool
  // Gives all of the call's scratch, on the calling thread, and has it back before the call ends. Null for the heap.
  std::pmr::memory_resource* scratch_memory = nullptr;
  // In bytes, or 0 for none. The call takes a slower plan that fits, or fails with "out of memory" before it writes.
  size_t scratch_limit = 0;
  // If false, a scatter refuses a negative index, as PyTorch does, instead of counting it from the end.
  bool negative_indices = true;
  // If false, a scatter in place does not check all its indices before its first write. That saves a pass over them,
  // but a failed call may leave the data half updated.
  bool keep_data_on_failure = true;
};

}  // namespace aicpu
