#pragma once

#include <cstddef>
#include <cstdint>

namespace aicpu::test {

// Memory between two pages that fault when touched. The bytes sit against one of them, or just off the first so that
// they miss every vector boundary; the space left over holds a pattern.
class GuardedBuffer {
 public:
  enum class Placement { kAtEnd, kAtStart, kNearStart };
  static constexpr uint8_t kPattern = 0xA5;

  GuardedBuffer(size_t bytes, size_t alignment, Placement placement);
  GuardedBuffer(const GuardedBuffer&) = delete;
  GuardedBuffer& operator=(const GuardedBuffer&) = delete;
  ~GuardedBuffer();

  uint8_t* data() const { return data_; }
  size_t size() const { return bytes_; }
  bool SurroundingsAreIntact() const;

 private:
  size_t bytes_;
  size_t page_;
  size_t usable_;
  uint8_t* first_;
  uint8_t* data_;
};

}  // namespace aicpu::test
