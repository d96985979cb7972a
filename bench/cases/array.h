// Tensors that own their memory.
#pragma once

#include <dlpack/dlpack.h>

#include <memory>

#include "aicpu/types.h"
#include "layout.h"

namespace aicpu::bench {

struct Dtype {
  static const Dtype& Named(const std::string& name);

  int64_t width() const { return dlpack.bits / 8; }
  bool IsInteger() const { return dlpack.code == kDLInt || dlpack.code == kDLUInt; }

  const char* name;
  DataType type;
  DLDataType dlpack;
};

struct Array {
  // Its elements, and those of its parent, are zero.
  Array(const std::string& dtype_name, const Dims& shape, const Layout& view = {});

  template <typename T>
  T* as() const {
    return static_cast<T*>(data.get());
  }
  // Sets the elements that are stored, in row-major order. The dtype must be an integer's.
  void SetIntegers(const Dims& values) const;
  // Sets one element of the parent, rounded toward zero if it has 16 bits. In a complex array, `at` counts parts.
  void SetNumber(int64_t at, double value) const;

  Dtype dtype;
  Dims dims, strides;
  Layout layout;
  int64_t bytes;  // of the parent
  std::shared_ptr<void> data;
};

}  // namespace aicpu::bench
