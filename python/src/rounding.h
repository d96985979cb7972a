// Gives a number a dtype, if that can hold it. NumPy would wrap, truncate or overflow in silence, and round twice.
#pragma once

#include "aicpu/types.h"
#include "numpy_api.h"

namespace aicpu::python {

// Writes a Python number or a NumPy scalar as one element. A float rounds once, to the nearest value of a floating
// dtype. False for any other change of value, and for what is no number.
bool StoreNumber(nb::handle number, DataType dtype, void* element);

}  // namespace aicpu::python
