// Writes that bypass the cache, and so need not read each line before they replace it.
#pragma once

#include <cstdint>

#include "base/arithmetic.h"

namespace aicpu::lib_impl {

// Appends pieces of any size and alignment to a range of memory. Whole cache lines are streamed; a line that two
// pieces share waits here until it is complete. The bytes are all in place once the writer is destroyed.
class StreamWriter {
 public:
  explicit StreamWriter(void* out) : out_(static_cast<char*>(out)), begin_(out_) {}
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;
  ~StreamWriter();

  void Append(const void* piece, int64_t bytes);
  // Goes on at another address.
  void MoveTo(void* out);

 private:
  int64_t Waiting() const { return static_cast<int64_t>(reinterpret_cast<uintptr_t>(out_) % kCacheLine); }
  void WritePartOfLine(int64_t line_bytes);

  char* out_;
  char* begin_;
  alignas(kCacheLine) char line_[kCacheLine];
};

}  // namespace aicpu::lib_impl
