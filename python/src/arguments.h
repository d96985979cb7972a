// Each kind of argument as a NumPy array. The forms that a small call cannot afford to convert in Python are done
// here; all others, and every error, are left to the function of the same name in aicpu/_convert.py.
#pragma once

#include <cstdint>

#include "numpy_api.h"

namespace aicpu::python {

nb::object AsArray(nb::handle value, const char* name);
nb::object AsIndices(nb::handle value, const char* name);
nb::object AsValues(nb::handle value, nb::handle data, const char* name);
nb::object AsEnd(nb::handle value, nb::handle dtype, const char* name);
// None stays None.
nb::object AsOutput(nb::handle value, const char* name);
int64_t AsInteger(nb::handle value, const char* name);

}  // namespace aicpu::python
