// Turns any argument into a view for the library.
#pragma once

#include "arrays.h"
#include "dtypes.h"

namespace aicpu::python {

// What an argument is for, which decides how it is converted.
enum class Role {
  kArray,     // it keeps its dtype, or takes the one that NumPy infers
  kIntegers,  // as kArray, but Python's ints become int64
  kIndices,   // all integers but int32 become int64
  kValues,    // Python's numbers take a given dtype
  kEnd,       // any number takes a given dtype
  kOutput,    // it is written in place
};

struct Argument {
  const char* name;
  nb::handle given;  // as the caller passed it; null for an output that the call allocates
  TensorView view = {};
  nb::object converted = {};   // owns the view's memory, if neither `given` nor the call's Memory does
  nb::object time_dtype = {};  // the dtype of dates or durations, which the view shows as int64

  nb::object result() const { return given ? nb::borrow(given) : converted; }
  nb::object NumpyDtype() const { return time_dtype ? time_dtype : ToNumpyDtype(view.dtype); }
  // Makes the view that of a copy, which is aligned and in native byte order.
  void ViewCopyOf(nb::handle array, Memory& memory);
};

// `dtype` is the given one, for the roles that have one.
Argument ImportArray(const char* name, nb::handle value, Role role, DataType dtype, Memory& memory);

}  // namespace aicpu::python
