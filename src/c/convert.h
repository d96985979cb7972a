// Converts the dtypes, tensors and attributes of the C API to those of C++.
#pragma once

#include <optional>

#include "aicpu/c_api.h"
#include "aicpu/run_op.h"

namespace aicpu::c {

// Empty if DLPack has no such dtype.
std::optional<DLDataType> ToDlpack(DataType dtype);

// These throw a Refusal if the argument is malformed.
DataType FromDlpack(DLDataType dtype);
TensorView ViewOf(const DLTensor& tensor);
Attribute AttributeOf(const AicpuAttr& attr);

}  // namespace aicpu::c
