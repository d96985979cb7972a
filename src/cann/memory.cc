#include "aicpu/cann/lib_impl/memory.h"

#include <cstring>

#include "aicpu/cann/securec.h"

namespace {

// libsecurec sets this bit in a code to say that the destination was overwritten.
constexpr errno_t kReset = 128;
constexpr errno_t kOverlap = 54;

// Overwrites the whole destination after a fault, as libsecurec does.
errno_t Reset(void* dst, size_t capacity, int value, errno_t cause) {
  std::memset(dst, value, capacity);
  return cause | kReset;
}

errno_t CopyUnlessOverlapping(void* dst, size_t capacity, const void* src, size_t count) {
  const auto to = reinterpret_cast<uintptr_t>(dst);
  const auto from = reinterpret_cast<uintptr_t>(src);
  if (to == from) return EOK;
  if ((to > from ? to - from : from - to) < count) return Reset(dst, capacity, 0, kOverlap);
  std::memcpy(dst, src, count);
  return EOK;
}

errno_t CheckDestination(const void* dst, size_t capacity) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) return ERANGE;
  return dst == nullptr ? EINVAL : EOK;
}

}  // namespace

errno_t memcpy_s(void* dst, size_t capacity, const void* src, size_t count) {
  if (const errno_t error = CheckDestination(dst, capacity)) return error;
  if (src == nullptr) return Reset(dst, capacity, 0, EINVAL);
  if (count > capacity) return Reset(dst, capacity, 0, ERANGE);
  return CopyUnlessOverlapping(dst, capacity, src, count);
}

errno_t memset_s(void* dst, size_t capacity, int value, size_t count) {
  if (dst != nullptr && capacity == 0 && count == 0) return EOK;
  if (const errno_t error = CheckDestination(dst, capacity)) return error;
  if (count > capacity) return Reset(dst, capacity, value, ERANGE);
  std::memset(dst, value, count);
  return EOK;
}

namespace aicpu {

bool BiggerMemCpy(void* dst, size_t capacity, const void* src, size_t count) {
  return dst != nullptr && src != nullptr && count <= capacity &&
         CopyUnlessOverlapping(dst, capacity, src, count) == EOK;
}

bool BiggerMemSet(void* dst, size_t capacity, int value, size_t count) {
  if (dst == nullptr || count > capacity) return false;
  std::memset(dst, value, count);
  return true;
}

}  // namespace aicpu
