// The two ways in which the extension gives up the GIL: to run an op, and by running Python code.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include "numpy_api.h"

namespace aicpu::python {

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
uint32_t WithoutGil(const Function& function) {
  static_assert(noexcept(function()));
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
  PyObject* const arguments[] = {objects.ptr()...};
  return Checked(MayWaitForGil(PyObject_Vectorcall, function.ptr(), +arguments, sizeof...(objects), nullptr));
}

template <typename... Arguments>
nb::object CallIn(const char* module, const char* function, const Arguments&... arguments) {
  return Call(Attr(Import(module), function), nb::cast(arguments)...);
}

}  // namespace aicpu::python
