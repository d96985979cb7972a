#include "import.h"

#include "dlpack.h"
#include "numbers.h"

namespace aicpu::python {
namespace {

// The functions of aicpu/_convert.py, in the order of Role.
constexpr const char* kConverters[] = {"as_array", "as_integers", "as_indices", "as_values", "as_end", "as_output"};

// Does what a small call cannot afford to do in Python. It gives nothing for other forms, and for any bad value.
std::optional<TensorView> ImportQuickly(nb::handle value, Role role, DataType dtype, Memory& memory) {
  const bool to_write = role == Role::kOutput;
  if (PyArray_CheckExact(value.ptr())) {
    const std::optional<DataType> own = FromNumpyDtype(DtypeOf(value));
    if (!own || ObstacleIn(value, to_write) != nullptr) return std::nullopt;
    return ViewOfArray(value, *own, memory);
  }
  if (std::optional<TensorView> view = ViewOfTensor(value, to_write, memory); view || to_write) return view;
  if (role == Role::kArray || (role != Role::kEnd && PyArray_IsScalar(value.ptr(), Generic))) return std::nullopt;
  const bool wants_ints = role == Role::kIntegers || role == Role::kIndices;
  return StoreNumbers(value, wants_ints ? DT_INT64 : dtype, wants_ints, memory);
}

}  // namespace

void Argument::ViewCopyOf(nb::handle array, Memory& memory) {
  converted = CallIn("aicpu._layout", "copy", array);
  view = ViewOfArray(converted, view.dtype, memory);
}

Argument ImportArray(const char* name, nb::handle value, Role role, DataType dtype, Memory& memory) {
  Argument argument{name, value};
  if (role != Role::kEnd && role != Role::kOutput && PyArray_IsScalar(value.ptr(), Number)) {
    value = argument.converted = Checked(PyArray_FromScalar(value.ptr(), nullptr));
  }
  std::optional<TensorView> view = ImportQuickly(value, role, dtype, memory);
  if (view && role == Role::kIndices && view->dtype != DT_INT32 && view->dtype != DT_INT64) view.reset();
  if (view && role == Role::kEnd && view->dtype != dtype) {
    const nb::object end = ArrayOfView(*view, ToNumpyDtype(view->dtype), false);
    view = StoreNumbers(Checked(PyArray_Return(ArrayOf(end.inc_ref()))), dtype, false, memory);  // a scalar, at rank 0
  }
  if (view) {
    argument.view = *view;
    return argument;
  }

  const char* converter = kConverters[static_cast<int>(role)];
  const nb::object array = dtype == DT_UNDEFINED
                               ? CallIn("aicpu._convert", converter, value, name)
                               : CallIn("aicpu._convert", converter, value, name, ToNumpyDtype(dtype));
  const bool is_time = PyArray_ISDATETIME(ArrayOf(array));
  argument.converted = array;
  argument.view = ViewOfArray(array, is_time ? DT_INT64 : RequireDtype(name, DtypeOf(array)), memory);
  if (const char* obstacle = ObstacleIn(array, role == Role::kOutput)) {
    if (role == Role::kOutput) {
      throw nb::value_error((std::string(name) + " cannot be written in place: " + obstacle).c_str());
    }
    argument.ViewCopyOf(array, memory);
  }
  if (is_time) argument.time_dtype = nb::borrow(DtypeOf(argument.converted));
  return argument;
}

}  // namespace aicpu::python
