#pragma once

#include "core/operand.h"
#include "simd/mover.h"

namespace aicpu::lib_impl {

// A tensor as if it were dense, whatever its strides. An op that goes through a tensor in row-major order reads and
// writes it a block at a time, by way of a small buffer that a dense tensor skips. A block is whole elements.
class Elements {
 public:
  Elements(const Operand& tensor, const Machine& machine)
      : data_(tensor.as<char>()),
        width_(tensor.width),
        dense_(tensor.dense()),
        mover_(Mover::Copying(tensor.width, machine)),
        nest_(dense_ ? LoopNest<1>() : LoopNest<1>(tensor.dims, {&tensor})) {}

  // Where the block is, if its elements lie side by side. Otherwise null.
  char* FindBytes(int64_t first, int64_t bytes) const { return dense_ ? data_ + first : FindInView(first, bytes); }
  // Finds the block, or else loads it into `buffer`.
  const char* ReadBytes(int64_t first, int64_t bytes, char* buffer) const {
    return dense_ ? data_ + first : ReadView(first, bytes, buffer);
  }
  // Writes a block of a tensor that is not dense.
  void StoreBytes(int64_t first, int64_t bytes, const char* from) const;

  // The same, for a block that is counted in elements.
  const char* Read(int64_t first, int64_t count, char* buffer) const {
    return ReadBytes(first * width_, count * width_, buffer);
  }
  void Store(int64_t first, int64_t count, const char* from) const { StoreBytes(first * width_, count * width_, from); }

 private:
  char* FindInView(int64_t first, int64_t bytes) const;
  const char* ReadView(int64_t first, int64_t bytes, char* buffer) const;

  char* data_;
  int64_t width_;
  bool dense_;
  Mover mover_;
  LoopNest<1> nest_;
};

}  // namespace aicpu::lib_impl
