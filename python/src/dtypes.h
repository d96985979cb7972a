// The dtypes that the library shares with NumPy and DLPack.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "aicpu/types.h"
#include "numpy_api.h"

namespace aicpu::python {

std::optional<DataType> FromNumpyDtype(const PyArray_Descr* dtype);
std::optional<DataType> FromDlpackDtype(nb::dlpack::dtype dtype);

// Gives a new reference.
PyArray_Descr* ToNumpyDtype(DataType dtype);

}  // namespace aicpu::python
