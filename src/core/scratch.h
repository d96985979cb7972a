// A call's working memory. The plan lays it out, and all of it is allocated before anything is written, so
// that a lack of memory cannot leave an in-place call half done.
#pragma once

#include <cstdint>
#include <memory_resource>

#include "aicpu/call_options.h"
#include "base/arithmetic.h"

namespace aicpu::lib_impl {

// Some equal slots of the scratch, usually one for each thread.
struct Region {
  int64_t offset = 0;
  int64_t stride = 0;
};

inline constexpr int64_t kStackScratch = 2 * kKiB;  // so that a small call does not allocate

class ScratchLayout {
 public:
  // Slots are aligned to cache lines, and so far apart that prefetching in one takes no line of the next.
  Region Add(int64_t slot_bytes, int64_t slots = 1) {
    constexpr int64_t kGap = 4 * kKiB;
    const Region region{bytes_, RoundUp(slot_bytes, kCacheLine) + (slots > 1 && slot_bytes > 0 ? kGap : 0)};
    bytes_ += region.stride * slots;
    return region;
  }

  int64_t bytes() const { return bytes_; }
  // The bytes that the layout takes of the host's memory: none if it fits on the stack.
  int64_t taken() const { return bytes_ > kStackScratch ? bytes_ : 0; }

  bool Fits(const CallOptions& options) const {
    return options.scratch_limit == 0 || static_cast<size_t>(taken()) <= options.scratch_limit;
  }
  // Ends the call, for a layout that does not fit.
  [[noreturn]] void FailToFit(const CallOptions& options) const;

 private:
  int64_t bytes_ = 0;
};

// The memory for a layout. It is not initialized.
class Scratch {
 public:
  Scratch(const ScratchLayout& layout, const CallOptions& options) {
    if (layout.taken() > 0) Allocate(layout.taken(), options.scratch_memory);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (aligned_ != small_) Release();
  }

  template <typename T = char>
  T* At(Region region, int64_t slot = 0) const {
    return reinterpret_cast<T*>(aligned_ + region.offset + slot * region.stride);
  }

 private:
  void Allocate(int64_t bytes, std::pmr::memory_resource* resource);
  void Release();

  char* aligned_ = small_;
  // These three are set only if the memory is not `small_`.
  std::pmr::memory_resource* resource_;
  int64_t bytes_;
  char* heap_;
  alignas(kCacheLine) char small_[kStackScratch];
};

}  // namespace aicpu::lib_impl
