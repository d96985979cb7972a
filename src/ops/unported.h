// What the ops that do not yet plan from a Machine read in its place.
#pragma once

#include "core/call.h"
#include "simd/copy.h"

namespace aicpu::lib_impl {

inline constexpr int64_t kFirstLevelCacheBytes = Caches().first_level;
inline constexpr int64_t kCacheBytes = Caches().own;
inline constexpr int64_t kLastCacheBytes = Caches().last;
inline constexpr int64_t kCacheShareBytes = Caches().share;

inline bool StreamingPays(int threads) { return ThisMachine().StreamingPays(threads); }
inline void CopyBytes(void* out, const void* in, int64_t bytes) {
  CopyBytes(out, in, bytes, ThisMachine().memcpy_is_slow);
}
inline bool LastCacheIsSlow() { return ThisMachine().last_cache_is_slow; }
inline bool WorthFetchingStores(int64_t bytes) { return ThisMachine().WorthFetchingStores(bytes); }
inline Team AllThreads(const Call& call, int64_t elements) { return call.BudgetFor(elements).Take(INT32_MAX); }

}  // namespace aicpu::lib_impl
