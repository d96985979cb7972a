// Stores lists of numbers, with no NumPy array in between.
#include <array>

#include "dtypes.h"
#include "numbers.h"

namespace aicpu::python {
namespace {

// The length of a list or a tuple, or -1 for anything else.
int64_t LengthOf(nb::handle value) {
  return PyList_CheckExact(value.ptr()) || PyTuple_CheckExact(value.ptr()) ? PySequence_Fast_GET_SIZE(value.ptr()) : -1;
}

// Fills a dense tensor in row-major order.
struct Filler {
  bool Fill(nb::handle value, size_t axis = 0) {
    if (axis == view.dims.size()) {
      if (only_ints && !PyLong_CheckExact(value.ptr())) return false;
      if (!StoreNumber(value, view.dtype, static_cast<char*>(view.data) + count * width)) return false;
      ++count;
      return true;
    }
    for (int64_t i = 0; i < view.dims[axis]; ++i) {
      // The length is checked each time, as an item's methods may let another thread change the list.
      if (LengthOf(value) != view.dims[axis]) return false;
      if (!Fill(nb::borrow(PySequence_Fast_GET_ITEM(value.ptr(), i)), axis + 1)) return false;
    }
    return true;
  }

  TensorView view;
  bool only_ints = false;
  size_t width = GetSizeByDataType(view.dtype);
  size_t count = 0;
};

}  // namespace

std::optional<TensorView> StoreNumbers(nb::handle value, DataType dtype, bool only_ints, Memory& memory) {
  std::array<int64_t, 8> dims;  // deeper lists are rare, and would cost stack
  size_t rank = 0;
  PyObject* first = value.ptr();
  for (; rank < dims.size() && LengthOf(first) > 0; first = PySequence_Fast_GET_ITEM(first, 0)) {
    dims[rank++] = LengthOf(first);
  }
  const bool is_python_number =
      PyLong_CheckExact(first) || PyFloat_CheckExact(first) || PyBool_Check(first) || PyComplex_CheckExact(first);
  if (!is_python_number && (rank > 0 || !PyArray_IsScalar(first, Generic))) return std::nullopt;

  Filler filler{{dtype, nullptr, CopyDims({dims.data(), rank}, memory)}, only_ints};
  const double bytes = CountOf(filler.view.dims) * static_cast<double>(filler.width);
  if (bytes > 0x1p62) throw std::bad_alloc();  // lists that share their rows can be that large
  filler.view.data = memory.allocate(static_cast<size_t>(bytes));
  return filler.Fill(value) ? std::optional(filler.view) : std::nullopt;
}

size_t StoreItems(const nb::list& items, nb::handle array, const char* name) {
  const int64_t length = PyArray_SIZE(ArrayOf(array));
  Filler filler{{RequireDtype(name, DtypeOf(array)), PyArray_DATA(ArrayOf(array)), {&length, 1}}};
  filler.Fill(items);
  return filler.count;
}

}  // namespace aicpu::python
