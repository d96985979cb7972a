#include "arguments.h"

#include "dtypes.h"
#include "interpreter.h"
#include "lists.h"
#include "pytorch.h"

namespace aicpu::python {
namespace {

// Null unless the value is an array, one of NumPy's own numbers, or a PyTorch tensor whose memory is its value.
nb::object PlainArray(nb::handle value) {
  if (PyArray_Check(value.ptr())) return nb::borrow(value);
  return PyArray_IsScalar(value.ptr(), Number) ? Checked(PyArray_FromScalar(value.ptr(), nullptr)) : ReadTensor(value);
}

template <typename... Arguments>
nb::object Convert(const char* function, const Arguments&... arguments) {
  return CallIn("aicpu._convert", function, arguments...);
}

nb::object AsInt64(nb::handle number) {
  return CastNumbers(number, nb::steal(reinterpret_cast<PyObject*>(ToNumpyDtype(DT_INT64))));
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
  nb::object array = PyLong_CheckExact(value.ptr()) ? AsInt64(value) : PlainArray(value);
  if (array && HasIndexDtype(array)) return array;
  return Convert("as_indices", value, name);
}

nb::object AsValues(nb::handle value, nb::handle data, const char* name) {
  nb::object array = PlainArray(value);
  if (!array && !PyArray_IsScalar(value.ptr(), Generic)) array = CastNumbers(value, DtypeOf(data));
  return array ? array : Convert("as_values", value, DtypeOf(data), name);
}

nb::object AsEnd(nb::handle value, nb::handle dtype, const char* name) {
  if (nb::object array = CastNumbers(value, dtype)) return array;
  const std::optional<DataType> wanted = FromNumpyDtype(DescrOf(dtype));
  nb::object array = PlainArray(value);
  if (array && wanted && FromNumpyDtype(PyArray_DESCR(ArrayOf(array))) == wanted) return array;
  if (array && wanted && PyArray_NDIM(ArrayOf(array)) == 0 && PyArray_ISNUMBER(ArrayOf(array))) {
    const nb::object scalar = Checked(PyArray_ToScalar(PyArray_DATA(ArrayOf(array)), ArrayOf(array)));
    if (nb::object cast = CastNumbers(scalar, dtype)) return cast;
  }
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
  if (!PyUnicode_Check(value.ptr())) CallIn("aicpu._messages", "refuse_type", value, name, "a string");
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
