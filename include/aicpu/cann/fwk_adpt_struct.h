#pragma once

#include <cstdint>

#include "aicpu/export.h"

namespace aicpu::FWKAdapter {

// What a kernel writes as an output when it allocates the output's shape and data itself.
struct ResultSummary {
  uint64_t shape_data_ptr;
  uint64_t shape_data_size;
  uint64_t raw_data_ptr;
  uint64_t raw_data_size;
};

}  // namespace aicpu::FWKAdapter
