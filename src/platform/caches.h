// The cache sizes that plans count on. They are constants because virtual machines report the whole host's cache.
#pragma once

#include "base/arithmetic.h"

namespace aicpu::lib_impl {

inline constexpr int64_t kFirstLevelCacheBytes = 32 * kKiB;

// What a core can keep close: the second-level cache of current server cores is this or more.
inline constexpr int64_t kCacheBytes = 512 * kKiB;

// What one call can keep in the last cache, and what each of several threads can.
inline constexpr int64_t kLastCacheBytes = 16 * kMiB;
inline constexpr int64_t kCacheShareBytes = 4 * kMiB;

}  // namespace aicpu::lib_impl
