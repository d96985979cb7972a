#pragma once

#include "core/operand.h"
#include "simd/mover.h"

namespace aicpu::lib_impl {

// A tensor's elements, numbered in row-major order whatever its strides. An op that goes through a tensor in that order
// reads and writes it a block at a time, by way of a small buffer that a dense tensor skips.
class Elements {
 public:
  Elements(const Operand& tensor, const Machine& machine)
      : data_(tensor.as<char>()),
        width_(tensor.width),
        dense_(tensor.dense()),
        mover_(Mover::Copying(tensor.width, machine)),
        nest_(dense_ ? LoopNest<1>() : LoopNest<1>(tensor.dims, {&tensor})) {}

  // Where these elements are if they lie side by side, and otherwise null.
  char* Find(int64_t first, int64_t count) const { return dense_ ? data_ + first * width_ : FindRun(first, count); }

  // They are loaded into `buffer` unless they lie side by side.
  const char* Read(int64_t first, int64_t count, char* buffer) const {
    const char* found = Find(first, count);
    return found != nullptr || dense_ ? found : Load(first, count, buffer);
  }

  // For a tensor that is not dense.
  const char* Load(int64_t first, int64_t count, char* to) const;
  void Store(int64_t first, int64_t count, const char* from) const;

 private:
  char* FindRun(int64_t first, int64_t count) const;

  char* data_;
  int64_t width_;
  bool dense_;
  Mover mover_;
  LoopNest<1> nest_;
};

}  // namespace aicpu::lib_impl
