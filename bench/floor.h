// The floor: the least time in which some threads can read an op's inputs and write its output once.
#pragma once

#include <cstdint>

namespace aicpu::bench {

struct Buffer {
  void* data;
  int64_t bytes;
};

// The best of cached and streaming stores, with and without prefetches, on one thread and on `threads`. The last
// buffer is the output, and is overwritten. bench/compare calls this through ctypes.
extern "C" double FloorSeconds(const Buffer* buffers, int count, int threads);

}  // namespace aicpu::bench
