#pragma once

#include <cstdint>

namespace aicpu::lib_impl {

// Like memcpy, but at the sizes where a loop is faster, it takes one that prefetches on both sides. That loop
// prefetches past the end too, where the next copy usually begins. `memcpy_is_slow` is the Machine's.
void CopyBytes(void* out, const void* in, int64_t bytes, bool memcpy_is_slow);

// Copies some runs that are too short for the hardware to prefetch from one to the next. Pitches are in bytes.
void CopyShortRuns(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t runs, int64_t bytes);

}  // namespace aicpu::lib_impl
