#pragma once

#include "binding.h"

namespace aicpu::lib_impl {

// The dtype that the schema implies for a port's declared type in this call, or DT_UNDEFINED.
DataType DeclaredDataType(const OperatorSchema& schema, const std::string& type, const Runs& inputs,
                          const CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
