// What a call returns. After a failure, LastErrorMessage() gives the cause.
#pragma once

#include <cstdint>

namespace aicpu {

using KernelStatus = uint32_t;

constexpr uint32_t KERNEL_STATUS_OK = 0;
constexpr uint32_t KERNEL_STATUS_PARAM_INVALID = 1;  // bad input
constexpr uint32_t KERNEL_STATUS_INNER_ERROR = 2;    // an unknown op, an exception, or no memory

}  // namespace aicpu
