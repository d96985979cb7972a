#include "support/guarded_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace aicpu::test {
namespace {

// All the bytes are equal if the range equals itself moved by one.
bool HoldsPattern(const uint8_t* begin, const uint8_t* end) {
  return begin == end || (*begin == GuardedBuffer::kPattern && std::memcmp(begin, begin + 1, end - begin - 1) == 0);
}

}  // namespace

GuardedBuffer::GuardedBuffer(size_t bytes, size_t alignment, Placement placement)
    : bytes_(bytes), page_(sysconf(_SC_PAGESIZE)), usable_((bytes + alignment + page_ - 1) / page_ * page_) {
  void* mapping = mmap(nullptr, usable_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  first_ = static_cast<uint8_t*>(mapping) + page_;
  if (mapping == MAP_FAILED || mprotect(first_, usable_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  std::memset(first_, kPattern, usable_);
  data_ = first_ + (placement == Placement::kAtEnd     ? usable_ - bytes
                    : placement == Placement::kAtStart ? 0
                                                       : alignment);
}

GuardedBuffer::~GuardedBuffer() { munmap(first_ - page_, usable_ + 2 * page_); }

bool GuardedBuffer::SurroundingsAreIntact() const {
  return HoldsPattern(first_, data_) && HoldsPattern(data_ + bytes_, first_ + usable_);
}

}  // namespace aicpu::test
