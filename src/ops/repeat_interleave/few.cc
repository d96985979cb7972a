#include "ops/repeat_interleave/few.h"

#include <cstring>

namespace aicpu::lib_impl::repeat_interleave {
namespace {

constexpr int kAnyBytes = 0;

template <int kBytes, typename Count>
bool Repeat(const FewRuns& few, const char* x, const void* counts, char* y) {
  const int64_t bytes = kBytes == kAnyBytes ? few.slice_bytes : kBytes;
  const int64_t count_step = few.count_step;
  for (int64_t periods = few.periods; periods > 0; --periods) {
    uint64_t left = few.total;
    int64_t at = 0;
    for (const char* const end = x + few.length * bytes; x != end; x += bytes, at += count_step) {
      uint64_t copies = static_cast<const Count*>(counts)[at];
      if (__builtin_sub_overflow(left, copies, &left)) return false;
      for (; copies > 0; --copies, y += bytes) {
        std::memcpy(y, x, bytes);
        asm("" : "+r"(y));  // runs are too short to repay a vectorized loop's set-up
      }
    }
    if (left != 0) return false;
  }
  return true;
}

}  // namespace

FewRuns::Loop FewRuns::LoopFor(int64_t slice_bytes, int64_t count_width) {
  const bool narrow = count_width == sizeof(int32_t);
  switch (slice_bytes) {  // clang-format off
    case 1:  return narrow ? Repeat<1, int32_t> : Repeat<1, int64_t>;
    case 2:  return narrow ? Repeat<2, int32_t> : Repeat<2, int64_t>;
    case 4:  return narrow ? Repeat<4, int32_t> : Repeat<4, int64_t>;
    case 8:  return narrow ? Repeat<8, int32_t> : Repeat<8, int64_t>;
    default: return narrow ? Repeat<kAnyBytes, int32_t> : Repeat<kAnyBytes, int64_t>;
  }  // clang-format on
}

}  // namespace aicpu::lib_impl::repeat_interleave
