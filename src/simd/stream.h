// Writes that bypass the cache, and so need not read each line before they replace it.
#pragma once

#include <cstdint>

#include "simd/prefetch.h"

namespace aicpu::lib_impl {

// Appends pieces of any size and alignment to a range of memory. Whole cache lines are streamed; a line that two
// pieces share waits here until it is complete. The bytes are all in place once the writer is destroyed.
class StreamWriter {
 public:
  explicit StreamWriter(void* out) : out_(static_cast<char*>(out)), begin_(out_) {}
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;
  ~StreamWriter();

  // For a piece that is in cache. Prefetching past its buffer would be slow, as those pages may not be mapped.
  void Append(const void* piece, int64_t bytes) { AppendPrefetching(piece, bytes, AddressOf(piece)); }
  // For a piece of a tensor: it prefetches what follows.
  void AppendPrefetching(const void* piece, int64_t bytes) {
    AppendPrefetching(piece, bytes, AddressOf(piece) + kReadAhead);
  }
  // It prefetches as many bytes from `upcoming` on, so that memory is read while it is written.
  void AppendPrefetching(const void* piece, int64_t bytes, uintptr_t upcoming);
  // Makes the next piece go to another address.
  void MoveTo(void* out);

 private:
  int64_t Waiting() const { return static_cast<int64_t>(reinterpret_cast<uintptr_t>(out_) % kCacheLine); }
  void WritePartOfLine(int64_t line_bytes);

  char* out_;
  char* begin_;
  alignas(kCacheLine) char line_[kCacheLine];
};

}  // namespace aicpu::lib_impl
