// Each kind of argument as a NumPy array. The forms that a small call cannot afford to convert in Python are done
// here; all others, and every error, are left to aicpu/_convert.py.
#pragma once

#include <cstdint>
#include <string_view>

#include "numpy_api.h"

namespace aicpu::python {

nb::object AsArray(nb::handle value, const char* name);
nb::object AsIntegers(nb::handle value, const char* name);
nb::object AsIndices(nb::handle value, const char* name);
nb::object AsValues(nb::handle value, nb::handle data, const char* name);
nb::object AsEnd(nb::handle value, nb::handle dtype, const char* name);
// None stays None. A PyTorch tensor is marked as written.
nb::object AsOutput(nb::handle value, const char* name);
int64_t AsInteger(nb::handle value, const char* name);
bool AsBool(nb::handle value, const char* name);
std::string_view AsString(nb::handle value, const char* name);
nb::object AsDtype(nb::handle value);

// int32 or int64, which every op takes.
bool HasIndexDtype(nb::handle array);

}  // namespace aicpu::python
