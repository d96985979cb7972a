// Safe calls of Python's C API, and of NumPy's, which knows bfloat16 and costs less than the buffer protocol.
#pragma once

#include <cxxabi.h>
#include <nanobind/nanobind.h>
#include <unistd.h>

#include <array>

#define NPY_NO_DEPRECATED_API NPY_1_25_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION  // also that of NumPy 1.26
#define PY_ARRAY_UNIQUE_SYMBOL aicpu_numpy_api
#ifndef AICPU_IMPORTS_NUMPY  // one file holds the table of NumPy's functions
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

namespace aicpu::python {

namespace nb = nanobind;

// Takes over what a C API call returned, or throws the error that it set.
template <typename Object>
nb::object Checked(Object* new_reference) {
  if (new_reference == nullptr) throw nb::python_error();
  return nb::steal(reinterpret_cast<PyObject*>(new_reference));
}

// Both are for an object that is known to be an array.
inline PyArrayObject* ArrayOf(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }
inline nb::handle DtypeOf(nb::handle array) { return reinterpret_cast<PyObject*>(PyArray_DESCR(ArrayOf(array))); }

// For an object that is known to be a dtype.
inline PyArray_Descr* DescrOf(nb::handle dtype) { return reinterpret_cast<PyArray_Descr*>(dtype.ptr()); }

// For a call of Python's C API that may wait for the GIL. Before 3.14, an interpreter that is exiting ends a daemon
// thread there by unwinding its stack. Our frames would then free objects without the GIL, and nanobind's would abort.
// So the thread sleeps until the process ends, as it does from 3.14.
template <typename Function, typename... Arguments>
auto MayWaitForGil(Function function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (const abi::__forced_unwind&) {
    for (;;) pause();
  }
}

template <typename Function>
uint32_t WithoutGilIf(bool is_slow, const Function& function) {
  static_assert(noexcept(function()));
  if (!is_slow) return function();
  PyThreadState* thread = PyEval_SaveThread();
  const uint32_t status = function();
  MayWaitForGil(PyEval_RestoreThread, thread);
  return status;
}

inline nb::object Attr(nb::handle object, const char* name) {
  return Checked(MayWaitForGil(PyObject_GetAttrString, object.ptr(), name));
}

inline nb::object Import(const char* module) {
  // An import costs about as much as a small op, even of a module that is loaded.
  if (PyObject* loaded = MayWaitForGil(PyImport_GetModule, nb::str(module).ptr())) return nb::steal(loaded);
  return Checked(MayWaitForGil(PyImport_ImportModule, module));
}

template <typename... Objects>
nb::object Call(nb::handle function, const Objects&... objects) {
  const std::array<PyObject*, sizeof...(objects)> arguments = {objects.ptr()...};
  return Checked(MayWaitForGil(PyObject_Vectorcall, function.ptr(), arguments.data(), sizeof...(objects), nullptr));
}

template <typename... Arguments>
nb::object CallIn(const char* module, const char* function, const Arguments&... arguments) {
  return Call(Attr(Import(module), function), nb::cast(arguments)...);
}

}  // namespace aicpu::python
