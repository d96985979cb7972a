// What a call returns. After a failure, LastErrorMessage() gives the cause.
#pragma once

#include <cstdint>

#include "aicpu/export.h"

namespace aicpu {

using KernelStatus = uint32_t;

constexpr uint32_t KERNEL_STATUS_OK = 0;
constexpr uint32_t KERNEL_STATUS_PARAM_INVALID = 1;  // bad input
constexpr uint32_t KERNEL_STATUS_INNER_ERROR = 2;    // an unknown op, an exception, or no memory

// CANN's other codes. Only a kernel of your own can return them.
constexpr uint32_t KERNEL_STATUS_TIMEOUT = 3;
constexpr uint32_t KERNEL_STATUS_PROTOBUF_ERROR = 4;
constexpr uint32_t KERNEL_STATUS_SHARDER_ERROR = 5;
constexpr uint32_t KERNEL_STATUS_END_OF_SEQUENCE = 201;
constexpr uint32_t KERNEL_STATUS_SILENT_FAULT = 501;
constexpr uint32_t KERNEL_STATUS_DETECT_FAULT = 502;
constexpr uint32_t KERNEL_STATUS_DETECT_FAULT_NORAS = 503;
constexpr uint32_t KERNEL_STATUS_DETECT_LOW_BIT_FAULT = 504;
constexpr uint32_t KERNEL_STATUS_DETECT_LOW_BIT_FAULT_NORAS = 505;

}  // namespace aicpu
