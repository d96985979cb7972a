#include "arguments.h"

#include <cmath>

#include "dtypes.h"
#include "interpreter.h"
#include "pytorch.h"

namespace aicpu::python {
namespace {

// Null unless the value is an array, or a PyTorch tensor whose memory is its value.
nb::object PlainArray(nb::handle value) { return PyArray_Check(value.ptr()) ? nb::borrow(value) : ReadTensor(value); }

// An array of rank 0. Null if NumPy refuses the number, as it does an int outside an integer dtype.
nb::object Scalar(nb::handle number, DataType dtype) {
  nb::object array = Checked(PyArray_SimpleNewFromDescr(0, nullptr, ToNumpyDtype(dtype)));
  if (PyArray_Pack(PyArray_DESCR(ArrayOf(array)), PyArray_DATA(ArrayOf(array)), number.ptr()) == 0) return array;
  PyErr_Clear();
  return {};
}

// Whether Scalar would neither truncate this number, nor round it twice or to infinity.
bool PacksSafely(nb::handle number, DataType dtype) {
  double value = 0;
  const bool is_number =
      (PyFloat_CheckExact(number.ptr()) || PyLong_CheckExact(number.ptr())) && nb::try_cast(number, value);
  switch (dtype) {
    case DT_DOUBLE:
    case DT_FLOAT:
      return is_number && std::abs(value) < 1e38;
    case DT_BFLOAT16:  // packed by way of float32
      return is_number && std::abs(value) < 0x1p53 && static_cast<float>(value) == value;
    case DT_FLOAT16:
      return is_number && std::abs(value) <= 65504;
    case DT_BOOL:
    case DT_COMPLEX64:
      return false;
    default:
      return PyLong_CheckExact(number.ptr());
  }
}

}  // namespace

nb::object AsArray(nb::handle value, const char* name) {
  if (nb::object array = PlainArray(value)) return array;
  return Convert("as_array", value, name);
}

nb::object AsIntegers(nb::handle value, const char* name) {
  if (nb::object array = PlainArray(value); array && PyArray_ISINTEGER(ArrayOf(array))) return array;
  return Convert("as_integers", value, name);
}

nb::object AsIndices(nb::handle value, const char* name) {
  nb::object array = PyLong_CheckExact(value.ptr()) ? Scalar(value, DT_INT64) : PlainArray(value);
  if (array && HasIndexDtype(array)) return array;
  return Convert("as_indices", value, name);
}

nb::object AsValues(nb::handle value, nb::handle data, const char* name) {
  const std::optional<DataType> wanted = FromNumpyDtype(PyArray_DESCR(ArrayOf(data)));
  if (nb::object array = wanted && PacksSafely(value, *wanted) ? Scalar(value, *wanted) : PlainArray(value))
    return array;
  return Convert("as_values", value, DtypeOf(data), name);
}

nb::object AsEnd(nb::handle value, nb::handle dtype, const char* name) {
  const std::optional<DataType> wanted = FromNumpyDtype(reinterpret_cast<PyArray_Descr*>(dtype.ptr()));
  nb::object array = wanted && PacksSafely(value, *wanted) ? Scalar(value, *wanted) : PlainArray(value);
  if (array && wanted && FromNumpyDtype(PyArray_DESCR(ArrayOf(array))) == wanted) return array;
  return Convert("as_end", value, dtype, name);
}

nb::object AsOutput(nb::handle value, const char* name) {
  if (value.is_none() || PyArray_Check(value.ptr())) return nb::borrow(value);
  nb::object array = WriteTensor(value);
  if (!array) array = Convert("as_output", value, name);
  MarkWritten(value);
  return array;
}

int64_t AsInteger(nb::handle value, const char* name) {
  int64_t number = 0;
  return nb::try_cast(value, number, false) ? number : nb::cast<int64_t>(Convert("as_integer", value, name));
}

bool AsBool(nb::handle value, const char* name) {
  return value.is(Py_True) || (!value.is(Py_False) && Convert("as_bool", value, name).is(Py_True));
}

std::string_view AsString(nb::handle value, const char* name) {
  if (!PyUnicode_Check(value.ptr())) Convert("refuse_type", value, name, "a string");
  Py_ssize_t length = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &length);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<size_t>(length)};
}

nb::object AsDtype(nb::handle value) {
  PyArray_Descr* dtype = nullptr;
  if (MayWaitForGil(PyArray_DescrConverter, value.ptr(), &dtype) != 0)
    return nb::steal(reinterpret_cast<PyObject*>(dtype));
  PyErr_Clear();
  return Convert("as_dtype", value);
}

bool HasIndexDtype(nb::handle array) {
  return PyArray_ISSIGNED(ArrayOf(array)) && PyArray_ITEMSIZE(ArrayOf(array)) >= 4;
}

}  // namespace aicpu::python
