#include "arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace aicpu_check {
namespace {

constexpr int64_t kGuardBytes = 16 << 20;  // address space only, and enough to catch a far miss
constexpr int64_t kMarginBytes = 1 << 20;
constexpr int64_t kAlignment = 16;
constexpr char kCanary = '\xC3';

int64_t RoundUp(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

char* Map(char* place, size_t size, int access, int flags) {
  void* address = mmap(place, size, access, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(address);
}

Mapping Owned(char* address, size_t size) {
  return {address, [size](char* it) { munmap(it, size); }};
}

// A buffer's size need not be a multiple of each of its tensors' widths.
int64_t WidestElement(const Call& call, int buffer) {
  int widest = 1;
  for (const Operand& it : call.operands) {
    if (it.buffer == buffer) widest = std::max(widest, it.spec.width());
  }
  return widest;
}

}  // namespace

Mapping MapShared(size_t size) { return Owned(Map(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED), size); }

Arena::Arena(const Call& call, const Setup& setup) {
  for (int i = 0; i < static_cast<int>(call.buffers.size()); ++i) {
    const Buffer& buffer = call.buffers[i];
    const bool roomy = setup.placement == Placement::kRoomy || !buffer.bounded;
    const bool writable = setup.placement == Placement::kRoomy || call.IsWritten(i);
    const int64_t size = buffer.size();
    const int64_t pages_size = RoundUp(size + (roomy ? 2 * kMarginBytes : 0), getpagesize());
    const int64_t span = pages_size + 2 * kGuardBytes;
    Mapping mapping = Owned(Map(nullptr, span, PROT_NONE, MAP_PRIVATE), span);
    char* pages = mapping.get() + kGuardBytes;
    const int sharing = writable ? MAP_SHARED : MAP_PRIVATE;
    const int flags = sharing | MAP_FIXED | (roomy ? 0 : MAP_POPULATE);
    if (pages_size > 0) Map(pages, pages_size, PROT_READ | PROT_WRITE, flags);

    char* data = pages + (roomy ? kMarginBytes : 0);
    if (!roomy) {
      const int64_t alignment = setup.placement == Placement::kExactEnd ? WidestElement(call, i) : kAlignment;
      if (setup.placement != Placement::kStart) data += (pages_size - size) / alignment * alignment;
      std::fill(pages, data, kCanary);
      std::fill(data + size, pages + pages_size, kCanary);
    }
    if (setup.fill && !buffer.is_read) {
      std::memset(data, *setup.fill, size);
    } else {
      buffer.CopyTo(data);
    }
    if (!writable) mprotect(pages, pages_size, PROT_READ);
    regions_.push_back({std::move(mapping), pages, pages_size, size, !roomy});
    addresses_.push_back(data);
  }
}

std::optional<Spot> Arena::Locate(const char* address) const {
  for (int i = 0; i < static_cast<int>(regions_.size()); ++i) {
    const Region& it = regions_[i];
    if (address >= it.mapping.get() && address < it.pages + it.pages_size + kGuardBytes) {
      return Spot{i, address - addresses_[i]};
    }
  }
  return std::nullopt;
}

std::optional<Spot> Arena::FindStrayWrite() const {
  const auto is_changed = [](char byte) { return byte != kCanary; };
  for (size_t i = 0; i < regions_.size(); ++i) {
    const Region& it = regions_[i];
    if (!it.has_canary) continue;
    char* const data = addresses_[i];
    for (const auto& [begin, end] : {std::pair(it.pages, data), std::pair(data + it.size, it.pages + it.pages_size)}) {
      if (const char* changed = std::find_if(begin, end, is_changed); changed != end) return Locate(changed);
    }
  }
  return std::nullopt;
}

}  // namespace aicpu_check
