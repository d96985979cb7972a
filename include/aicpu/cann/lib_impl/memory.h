#pragma once

#include <cstddef>
#include <cstdint>

#include "aicpu/export.h"

namespace aicpu {

// memcpy_s and memset_s without their limit of 2 GiB. False if a pointer is null or `count` exceeds `capacity`.
// A copy between ranges that partly overlap is false too, and zeroes `dst`.
AICPU_API bool BiggerMemCpy(void* dst, size_t capacity, const void* src, size_t count);
AICPU_API bool BiggerMemSet(void* dst, size_t capacity, int value, size_t count);

inline bool AddrAlignedCheck(const void* address, uint64_t alignment = 16) {
  return alignment != 0 && reinterpret_cast<uintptr_t>(address) % alignment == 0;
}

template <typename From, typename To>
To* PtrToPtr(From* pointer) {
  return reinterpret_cast<To*>(pointer);
}

}  // namespace aicpu
