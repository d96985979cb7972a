// The floor: the least time in which some threads can read an op's inputs and write its output once.
#pragma once

#include <cstdint>

namespace aicpu::bench {

struct Buffer {
  void* data;
  int64_t bytes;
};

// Returns the least time of passes with cached or streaming stores, with or without prefetches, on one thread or on
// `threads`. The last buffer is the output, and is overwritten. bench/compare calls this through ctypes.
extern "C" double FloorSeconds(const Buffer* buffers, int count, int threads);

}  // namespace aicpu::bench
