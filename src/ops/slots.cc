#include "ops/slots.h"

#include <sys/mman.h>

namespace aicpu::lib_impl {
namespace {

constexpr int64_t kHugePage = 2 * kMiB;
// What one thread fetches past the end of its slot would be taken from the thread that is writing the next.
constexpr int64_t kSlotGap = 4 * kKiB;

char* AlignUp(char* pointer, int64_t alignment) { return pointer + -reinterpret_cast<uintptr_t>(pointer) % alignment; }

}  // namespace

Slots::Slots(int64_t bytes, int64_t slots)
    : stride_(RoundUp(bytes, kCacheLine) + (slots > 1 && bytes > 0 ? kSlotGap : 0)) {
  const int64_t total = stride_ * slots;
  if (total <= static_cast<int64_t>(sizeof(small_))) return;
  memory_.reset(new char[total + kCacheLine]);
  aligned_ = AlignUp(memory_.get(), kCacheLine);
  if (total >= 2 * kHugePage) {
    // Faulting fresh memory in by small pages would cost more than the op. This is only advice, so it may fail.
    char* first = AlignUp(aligned_, kHugePage);
    madvise(first, RoundDown(aligned_ + total - first, kHugePage), MADV_HUGEPAGE);
  }
}

}  // namespace aicpu::lib_impl
