// NumPy's C API, which knows bfloat16 and costs less per call than the buffer protocol.
#pragma once

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL aicpu_numpy_api
#ifndef AICPU_IMPORTS_NUMPY  // one file holds the table of NumPy's functions
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

namespace aicpu::python {

namespace nb = nanobind;

// Takes over what a C API call returned, or throws the error that it set.
inline nb::object Checked(PyObject* new_reference) {
  if (new_reference == nullptr) throw nb::python_error();
  return nb::steal(new_reference);
}

// Both are for an object that is known to be an array.
inline PyArrayObject* ArrayOf(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }
inline nb::handle DtypeOf(nb::handle array) { return reinterpret_cast<PyObject*>(PyArray_DESCR(ArrayOf(array))); }

// For an object that is known to be a dtype.
inline PyArray_Descr* DescrOf(nb::handle dtype) { return reinterpret_cast<PyArray_Descr*>(dtype.ptr()); }

}  // namespace aicpu::python
