#pragma once

#include <onnxruntime_cxx_api.h>

#include "aicpu/run_op.h"

namespace aicpu::onnxruntime {

// The elements in a tensor.
int64_t CountOf(const std::vector<int64_t>& dims);

struct Strings {
  Ort::ConstValue value;
  const std::vector<int64_t>& dims;
};

// The shapes, the axis and the indices must have been checked. `y` may be `data`.
void ScatterStrings(Strings data, const InputTensor& indices, Strings updates, int64_t axis, bool append,
                    Ort::UnownedValue y);

}  // namespace aicpu::onnxruntime
