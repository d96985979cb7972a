#pragma once

#include <cstdint>
#include <vector>

#include "aicpu/types.h"

namespace aicpu {

// What to allocate for an output. A dim of -1 is unknown, and the dims {-2} mean an unknown rank.
struct TensorSpec {
  DataType dtype = DT_UNDEFINED;
  std::vector<int64_t> dims;
};

}  // namespace aicpu
