#include "core/scratch.h"

#include <sys/mman.h>

#include "core/call_scope.h"

namespace aicpu::lib_impl {
namespace {

constexpr int64_t kHugePage = 2 * kMiB;

char* AlignUp(char* pointer, int64_t alignment) { return pointer + -reinterpret_cast<uintptr_t>(pointer) % alignment; }

}  // namespace

void ScratchLayout::FailToFit(const CallOptions& options) const {
  Fail(ErrorKind::kOutOfMemory,
       {kOutOfMemory, ": the call needs ", taken(), " bytes of scratch, but the limit is ", options.scratch_limit});
}

void Scratch::Allocate(int64_t bytes, std::pmr::memory_resource* resource) {
  resource_ = resource;
  bytes_ = bytes;
  if (resource != nullptr) {
    const CancellationDeferred deferred;
    try {
      aligned_ = static_cast<char*>(resource->allocate(bytes, kCacheLine));
      return;
    } catch (...) {
      throw std::bad_alloc();
    }
  }
  heap_ = new char[bytes + kCacheLine];
  aligned_ = AlignUp(heap_, kCacheLine);
  if (bytes >= 2 * kHugePage) {
    // Faulting fresh memory in by small pages would cost more than the op. This is only advice, so it may fail.
    char* first = AlignUp(aligned_, kHugePage);
    madvise(first, RoundDown(aligned_ + bytes - first, kHugePage), MADV_HUGEPAGE);
  }
}

void Scratch::Release() {
  if (resource_ == nullptr) return delete[] heap_;
  const CancellationDeferred deferred;
  resource_->deallocate(aligned_, bytes_, kCacheLine);
}

}  // namespace aicpu::lib_impl
