#pragma once

#include <cstdint>
#include <memory>

namespace aicpu::lib_impl {

// Uninitialized working memory for one call: `slots` pieces of `bytes` each, which share no cache line.
// An op takes all that it needs before it writes, so that bad_alloc cannot leave an in-place call half done.
class Scratch {
 public:
  explicit Scratch(int64_t bytes, int64_t slots = 1);

  template <typename T = char>
  T* Slot(int64_t slot = 0) const {
    return reinterpret_cast<T*>(aligned_ + slot * stride_);
  }

 private:
  int64_t stride_;
  std::unique_ptr<char[]> memory_;
  char* aligned_ = nullptr;
};

}  // namespace aicpu::lib_impl
