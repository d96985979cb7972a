// What the planners of all ops share.
#pragma once

#include "aicpu/logging.h"
#include "runtime/arithmetic.h"
#include "runtime/call.h"
#include "simd/indices.h"
#include "simd/isa.h"

namespace aicpu::lib_impl {

// Handing work to a sleeping thread costs its caller several microseconds. A thread is worth that for about 15
// microseconds of work, in which a core moves this much through its cache.
inline constexpr int64_t kBytesPerThread = 512 * kKiB;

// What a core can keep close: the second-level cache of current server cores is this or more.
inline constexpr int64_t kCacheBytes = 512 * kKiB;

// Asks for the `bytes` bytes that lie `ahead` past `at`. They may be outside any tensor, as nothing is touched.
inline void Prefetch(const void* at, int64_t ahead, int64_t bytes) {
  const uintptr_t first = reinterpret_cast<uintptr_t>(at) + ahead;
  for (uintptr_t line = first - first % kCacheLine; line < first + bytes; line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
  }
}

// Tells a debug log how the call will run. The tests read this to see that they reach every strategy.
inline void LogPlan(const char* strategy, const Workers& team) {
  if (!IsLogEnabled(LogLevel::kDebug)) return;
  WriteLog(LogLevel::kDebug, Text({CallScope::Current()->name(), ": strategy=", strategy, " threads=", team.count(),
                                   " isa=", ActiveIsaName()}));
}

inline Indices IndicesOf(const TensorView& tensor) { return {tensor.dtype, tensor.data}; }

}  // namespace aicpu::lib_impl
