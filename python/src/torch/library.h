// Calls of the library on PyTorch's tensors and threads.
#pragma once

#include "aicpu/run_op.h"
#include "view.h"

namespace aicpu::torch {

// The result borrows the dims and strides of `view`.
inline TensorView Borrow(const View& view) {
  const auto rank = static_cast<size_t>(view.rank);
  return {view.dtype, view.data, {view.dims.data(), rank}, {view.strides.data(), rank}};
}

// The shape of each output of a built-in op. Like Run, it raises ValueError or MemoryError on a failure.
nb::list InferShapes(const char* op, const nb::list& inputs, const nb::dict& attrs);

void Run(const char* op, const nb::list& inputs, const nb::list& outputs, const nb::dict& attrs, bool negative_indices);

}  // namespace aicpu::torch
