// What an index is, and which row it picks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "aicpu/types.h"

namespace aicpu::lib_impl::scatter {

// The values that an index along an axis may take.
struct IndexRange {
  int64_t length;  // of the axis
  int64_t wrap;    // what is added to a negative index: `length`, or 0 if such an index is refused

  // The row that an index picks. There is no branch, as signs may be random.
  int64_t RowOf(int64_t index) const { return index + (index >> 63 & wrap); }
  bool HasRow(int64_t row) const { return static_cast<uint64_t>(row) < static_cast<uint64_t>(length); }

  // Turns an index into its row, or is false. It is quicker than the two above if few indices are negative.
  bool Resolve(int64_t& index) const {
    if (__builtin_expect(HasRow(index), 1)) return true;
    index = RowOf(index);
    return HasRow(index);
  }
};

// Element `at` of some indices of any integer dtype. A uint64 that is too large for the result is out of every range,
// and stays so.
inline int64_t ReadIndex(DataType dtype, const void* indices, int64_t at) {
  if (__builtin_expect(dtype == DT_INT64, 1)) return static_cast<const int64_t*>(indices)[at];
  switch (dtype) {  // clang-format off
    case DT_INT8:   return static_cast<const int8_t*>(indices)[at];  // NOLINT(bugprone-signed-char-misuse): it is a number
    case DT_INT16:  return static_cast<const int16_t*>(indices)[at];
    case DT_INT32:  return static_cast<const int32_t*>(indices)[at];
    case DT_UINT8:  return static_cast<const uint8_t*>(indices)[at];
    case DT_UINT16: return static_cast<const uint16_t*>(indices)[at];
    case DT_UINT32: return static_cast<const uint32_t*>(indices)[at];
    default:        return static_cast<int64_t>(std::min<uint64_t>(static_cast<const uint64_t*>(indices)[at], INT64_MAX));
  }  // clang-format on
}

}  // namespace aicpu::lib_impl::scatter
