// Hints for the cache. They touch nothing, so their addresses may lie outside any tensor, and are kept as integers.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {

// Loops prefetch this many bytes ahead, as the hardware stops at each page and lags behind a loop that also works.
inline constexpr int64_t kReadAhead = 4 * kKiB;

// Loops over short rows prefetch at most so many rows ahead, which is about as many misses as a core can have open.
inline constexpr int64_t kMostRowsAhead = 24;

// From this length on, the hardware prefetches a run well enough by itself.
inline constexpr int64_t kLongRunBytes = 2 * kKiB;

inline uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Always inlined, or GCC finds that the function has no effect and drops the call.
[[gnu::always_inline]] inline void PrefetchLine(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

[[gnu::always_inline]] inline void Prefetch(uintptr_t address, int64_t bytes) {
  for (uintptr_t line = address - address % kCacheLine; line < address + bytes; line += kCacheLine) PrefetchLine(line);
}

// These two prefetch into the second-level cache, which can wait for more lines at once than the first.
[[gnu::always_inline]] inline void PrefetchLineFar(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
}

[[gnu::always_inline]] inline void PrefetchFar(uintptr_t address, int64_t bytes) {
  for (uintptr_t line = address - address % kCacheLine; line < address + bytes; line += kCacheLine) {
    PrefetchLineFar(line);
  }
}

// Calls step(i) from `begin` on, unrolled in batches with a prefetch(i) before each. Returns the first i whose step
// gave false, or one that is not below `end`.
template <int kBatch, typename ReadAhead, typename Step>
[[gnu::always_inline]] inline int64_t StepAndPrefetch(int64_t begin, int64_t end, const ReadAhead& prefetch,
                                                      const Step& step) {
  int64_t i = begin;
  for (; i + kBatch <= end; i += kBatch) {
    prefetch(i);
#pragma GCC unroll 16
    for (int k = 0; k < kBatch; ++k) {
      if (__builtin_expect(!step(i + k), 0)) return i + k;
    }
  }
  while (i < end && step(i)) ++i;
  return i;
}

}  // namespace aicpu::lib_impl
