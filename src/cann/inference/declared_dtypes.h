#pragma once

#include "binding.h"

namespace aicpu::lib_impl {

// The dtype that the schema implies for its type number `type` in this call, or DT_UNDEFINED.
DataType DeclaredDataType(const OpSchema& schema, size_t type, const Runs& inputs, const CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
