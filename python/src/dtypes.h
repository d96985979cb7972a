// The dtypes that the library shares with NumPy and DLPack.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "aicpu/types.h"
#include "python_api.h"

namespace aicpu::python {

std::optional<DataType> FromNumpyDtype(nb::handle dtype);
std::optional<DataType> FromDlpackDtype(nb::dlpack::dtype dtype);

// None for a dtype that NumPy lacks.
nb::object ToNumpyDtype(DataType dtype);

}  // namespace aicpu::python
