// Python's and NumPy's numbers, and lists of them, as elements of a given dtype.
#pragma once

#include "arrays.h"

namespace aicpu::python {

// Writes a Python number or a NumPy scalar as one element. A float rounds once, to the nearest value of a floating
// dtype. False for any other change of value, and for what is no number.
bool StoreNumber(nb::handle number, DataType dtype, void* element);

// Stores a number, or rectangular lists and tuples that begin with a Python number, in `memory`. Gives nothing for any
// other value, or if `dtype` does not hold every number. `only_ints` allows no numbers but Python's ints.
std::optional<TensorView> StoreNumbers(nb::handle value, DataType dtype, bool only_ints, Memory& memory);

// Fills a dense array from a flat list. Returns how many items came before the first that does not fit.
size_t StoreItems(const nb::list& items, nb::handle array, const char* name);

}  // namespace aicpu::python
