// Hints for the cache. They touch nothing, so their addresses may lie outside any tensor, and are kept as integers.
#pragma once

#include <cstdint>

#include "runtime/arithmetic.h"

namespace aicpu::lib_impl {

inline uintptr_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Always inlined, or GCC finds that the function has no effect and drops the call.
[[gnu::always_inline]] inline void PrefetchLine(uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

[[gnu::always_inline]] inline void Prefetch(uintptr_t address, int64_t bytes) {
  for (uintptr_t line = address - address % kCacheLine; line < address + bytes; line += kCacheLine) PrefetchLine(line);
}

}  // namespace aicpu::lib_impl
