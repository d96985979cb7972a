#include "core/scratch.h"

#include <sys/mman.h>

namespace aicpu::lib_impl {
namespace {

constexpr int64_t kHugePage = 2 * kMiB;

char* AlignUp(char* pointer, int64_t alignment) { return pointer + -reinterpret_cast<uintptr_t>(pointer) % alignment; }

}  // namespace

void Scratch::Allocate(int64_t bytes) {
  memory_.reset(new char[bytes + kCacheLine]);
  aligned_ = AlignUp(memory_.get(), kCacheLine);
  if (bytes >= 2 * kHugePage) {
    // Faulting fresh memory in by small pages would cost more than the op. This is only advice, so it may fail.
    char* first = AlignUp(aligned_, kHugePage);
    madvise(first, RoundDown(aligned_ + bytes - first, kHugePage), MADV_HUGEPAGE);
  }
}

}  // namespace aicpu::lib_impl
