#pragma once

#include <cstdint>
#include <memory>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {

// Uninitialized working memory for one call: `slots` pieces of `bytes` each, so far apart that fetching ahead in one
// takes no line of the next. An op takes all that it needs before it writes, so that bad_alloc cannot leave an in-place
// call half done.
class Slots {
 public:
  explicit Slots(int64_t bytes, int64_t slots = 1);
  Slots(const Slots&) = delete;
  Slots& operator=(const Slots&) = delete;

  template <typename T = char>
  T* Slot(int64_t slot = 0) const {
    return reinterpret_cast<T*>(aligned_ + slot * stride_);
  }

 private:
  int64_t stride_;
  std::unique_ptr<char[]> memory_;
  char* aligned_ = small_;
  alignas(kCacheLine) char small_[4 * kCacheLine];  // so that a tiny call does not allocate
};

}  // namespace aicpu::lib_impl
