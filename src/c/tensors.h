// DLPack's dtypes and tensors as the library's.
#pragma once

#include <optional>

#include "aicpu/c_api.h"
#include "aicpu/lib_impl/binding.h"

namespace aicpu::lib_impl::c {

// Empty if DLPack has no such dtype.
std::optional<DLDataType> ToDlpack(DataType dtype);

// These throw a Refusal.
DataType FromDlpack(DLDataType dtype);
BorrowedTensor Borrow(const DLTensor& tensor);

}  // namespace aicpu::lib_impl::c
