// So little output that any set-up would be most of the work. It takes only the plainest of such calls.
#pragma once

#include <cstdint>

namespace aicpu::lib_impl::repeat_interleave {

struct FewRuns {
  static constexpr int64_t kMostElements = 64;  // of y

  // For dense x and y. False if a count is bad, or the counts do not make the total.
  using Loop = bool (*)(const FewRuns& few, const char* x, const void* counts, char* y);
  static Loop LoopFor(int64_t slice_bytes, int64_t count_width);

  Loop loop = nullptr;  // null if the call is not one of them
  // y is `periods` times the `total` copies of `length` slices.
  int64_t periods;
  int64_t length;
  int64_t total;
  int64_t slice_bytes;
  int64_t count_step;
};

}  // namespace aicpu::lib_impl::repeat_interleave
