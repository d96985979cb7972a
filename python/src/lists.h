// Numbers, and lists of them, as arrays of a given dtype.
#pragma once

#include "numpy_api.h"

namespace aicpu::python {

// For a number, or rectangular lists and tuples that begin with a Python number. Null for anything else, and if the
// dtype is not supported or does not hold them all.
nb::object CastNumbers(nb::handle value, nb::handle dtype);

// For a flat list of anything. Gives the array, or the index of the first item that does not fit, or None if the dtype
// is not supported.
nb::object CastItems(const nb::list& items, nb::handle dtype);

}  // namespace aicpu::python
