// numpy.from_dlpack knows neither bfloat16 nor DLPack's C exchange API, without which a small call costs many times
// what the op does.
#pragma once

#include "numpy_api.h"

namespace aicpu::python {

// A NumPy array that shares the tensor's memory, and keeps it alive.
nb::object FromDlpack(nb::handle tensor, bool to_write);

// Quicker, but read-only, and null unless the tensor's type offers it.
nb::object BorrowFromDlpack(nb::handle tensor);

}  // namespace aicpu::python
