#pragma once

#include <cstdint>

namespace aicpu::lib_impl {

// Like memcpy, but it prefetches ahead on both sides, past the end too, which is where the next copy usually begins.
// For a cache line or more.
void CopyPrefetching(void* out, const void* in, int64_t bytes);

// That or memcpy, whichever is faster for a copy of this size from memory.
void CopyBytes(void* out, const void* in, int64_t bytes, bool memcpy_is_slow);

// Copies some runs that are too short for the hardware to prefetch ahead from one to the next. Pitches are in bytes.
void CopyShortRuns(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t runs, int64_t bytes);

}  // namespace aicpu::lib_impl
