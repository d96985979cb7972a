// A call's working memory. Its plan lays it all out, and it is taken in one piece before anything is written, so that
// a lack of it cannot leave an in-place call half done.
#pragma once

#include <cstdint>
#include <memory>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {

// Some equal slots of the scratch, usually one for each thread.
struct Region {
  int64_t offset = 0;
  int64_t stride = 0;
};

class ScratchLayout {
 public:
  // Slots are aligned to cache lines, and so far apart that fetching ahead in one takes no line of the next.
  Region Add(int64_t slot_bytes, int64_t slots = 1) {
    constexpr int64_t kGap = 4 * kKiB;
    const Region region{bytes_, RoundUp(slot_bytes, kCacheLine) + (slots > 1 && slot_bytes > 0 ? kGap : 0)};
    bytes_ += region.stride * slots;
    return region;
  }

  int64_t bytes() const { return bytes_; }

 private:
  int64_t bytes_ = 0;
};

// Uninitialized.
class Scratch {
 public:
  explicit Scratch(const ScratchLayout& layout) {
    if (layout.bytes() > static_cast<int64_t>(sizeof(small_))) Allocate(layout.bytes());
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <typename T = char>
  T* At(Region region, int64_t slot = 0) const {
    return reinterpret_cast<T*>(aligned_ + region.offset + slot * region.stride);
  }

 private:
  void Allocate(int64_t bytes);

  std::unique_ptr<char[]> memory_;
  char* aligned_ = small_;
  alignas(kCacheLine) char small_[2 * kKiB];  // so that a small call does not allocate
};

}  // namespace aicpu::lib_impl
