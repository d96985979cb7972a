#pragma once

#include <cstdint>

#include "aicpu/types.h"
#include "base/dims.h"

namespace aicpu::lib_impl {

// A tensor as ops see it, whichever entry point it came through. Its data, dims and strides are borrowed.
struct View {
  DataType dtype;
  void* data;  // element [0, ..., 0]
  Dims dims;
  Dims strides;           // in elements; none for a dense, row-major tensor
  uint64_t stated_bytes;  // the size of the buffer, or 0 if it is not stated

  int64_t rank() const { return dims.rank(); }
  bool dense() const { return strides.rank() == 0; }

  template <typename T>
  T* as() const {
    return static_cast<T*>(data);
  }

  // A stride for each dim of a tensor that is not empty. That of a dim of 1 means nothing, and is given as 0.
  Shape Strides() const {
    Shape all(dims);
    for (int64_t axis = rank() - 1, inner = 1; axis >= 0; inner *= dims[axis--]) {
      all[axis] = dims[axis] == 1 ? 0 : dense() ? inner : strides[axis];
    }
    return all;
  }
};

}  // namespace aicpu::lib_impl
