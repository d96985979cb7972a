#include "replay/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace aicpu_check {
namespace {

constexpr int64_t kGuardBytes = 16 << 20;  // guards take only address space, so they can be wide enough for a far miss
constexpr int64_t kMarginBytes = 1 << 20;  // of zeros on each side of an unguarded buffer
constexpr int64_t kAlignment = 16;         // what Eigen may assume
constexpr char kCanary = '\xC3';

int64_t RoundUp(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

char* Map(char* place, size_t size, int access, int flags) {
  void* address = mmap(place, size, access, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(address);
}

Mapping Owned(char* address, size_t size) {
  return {address, [size](char* start) { munmap(start, size); }};
}

// Tensors of several dtypes may share a buffer, and its start must be aligned for all of them.
int64_t WidestElement(const Call& call, int buffer) {
  int widest = 1;
  for (const Operand& tensor : call.operands) {
    if (tensor.buffer == buffer) widest = std::max(widest, tensor.spec.width());
  }
  return widest;
}

}  // namespace

Mapping MapShared(size_t size) { return Owned(Map(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED), size); }

Arena::Arena(const Call& call, const Setup& setup) {
  for (int i = 0; i < static_cast<int>(call.buffers.size()); ++i) {
    const Buffer& buffer = call.buffers[i];
    const bool unguarded = setup.placement == Placement::kUnguarded || !buffer.size_is_known;
    const bool writable = setup.placement == Placement::kUnguarded || call.MayBeWritten(i);
    const int64_t size = buffer.size();
    const int64_t pages_size = RoundUp(size + (unguarded ? 2 * kMarginBytes : 0), getpagesize());
    const int64_t span = pages_size + 2 * kGuardBytes;
    Mapping mapping = Owned(Map(nullptr, span, PROT_NONE, MAP_PRIVATE), span);
    char* pages = mapping.get() + kGuardBytes;
    const int sharing = writable ? MAP_SHARED : MAP_PRIVATE;
    const int flags = sharing | MAP_FIXED | (unguarded ? 0 : MAP_POPULATE);
    if (pages_size > 0) Map(pages, pages_size, PROT_READ | PROT_WRITE, flags);

    char* data = pages + (unguarded ? kMarginBytes : 0);
    if (!unguarded) {
      const int64_t alignment = setup.placement == Placement::kExactEnd ? WidestElement(call, i) : kAlignment;
      if (setup.placement != Placement::kStart) data += (pages_size - size) / alignment * alignment;
      std::fill(pages, data, kCanary);
      std::fill(data + size, pages + pages_size, kCanary);
    }
    if (setup.fill && !buffer.holds_input) {
      std::memset(data, *setup.fill, size);
    } else {
      buffer.CopyTo(data);
    }
    if (!writable) mprotect(pages, pages_size, PROT_READ);
    regions_.push_back({std::move(mapping), pages, pages_size, size, !unguarded});
    addresses_.push_back(data);
  }
}

std::optional<Location> Arena::Locate(const char* address) const {
  for (int i = 0; i < static_cast<int>(regions_.size()); ++i) {
    const Region& region = regions_[i];
    if (address >= region.mapping.get() && address < region.pages + region.pages_size + kGuardBytes) {
      return Location{i, address - addresses_[i]};
    }
  }
  return std::nullopt;
}

std::optional<Location> Arena::FindStrayWrite() const {
  const auto is_changed = [](char byte) { return byte != kCanary; };
  for (size_t i = 0; i < regions_.size(); ++i) {
    const Region& region = regions_[i];
    if (!region.has_canary) continue;
    char* const data = addresses_[i];
    for (const auto& [begin, end] :
         {std::pair(region.pages, data), std::pair(data + region.size, region.pages + region.pages_size)}) {
      if (const char* changed = std::find_if(begin, end, is_changed); changed != end) return Locate(changed);
    }
  }
  return std::nullopt;
}

}  // namespace aicpu_check
