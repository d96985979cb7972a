#include "lists.h"

#include <array>
#include <optional>

#include "dtypes.h"
#include "rounding.h"

namespace aicpu::python {
namespace {

bool IsList(nb::handle value) { return PyList_CheckExact(value.ptr()) || PyTuple_CheckExact(value.ptr()); }

bool IsPythonNumber(nb::handle value) {
  PyObject* object = value.ptr();
  return PyFloat_CheckExact(object) || PyLong_CheckExact(object) || PyBool_Check(object) ||
         PyComplex_CheckExact(object);
}

// Fills a new array in row-major order.
class Filler {
 public:
  Filler(DataType dtype, int rank, const npy_intp* dims)
      : dtype_(dtype), array_(Checked(PyArray_SimpleNewFromDescr(rank, dims, ToNumpyDtype(dtype)))) {}

  bool Fill(nb::handle value, int axis = 0) {
    PyArrayObject* array = ArrayOf(array_);
    if (axis == PyArray_NDIM(array)) {
      if (!StoreNumber(value, dtype_, PyArray_BYTES(array) + count_ * PyArray_ITEMSIZE(array))) return false;
      ++count_;
      return true;
    }
    for (npy_intp i = 0; i < PyArray_DIM(array, axis); ++i) {
      // Asked each time, as an item's methods may let another thread change the list.
      if (!IsList(value) || PySequence_Fast_GET_SIZE(value.ptr()) != PyArray_DIM(array, axis)) return false;
      if (!Fill(nb::borrow(PySequence_Fast_GET_ITEM(value.ptr(), i)), axis + 1)) return false;
    }
    return true;
  }

  const nb::object& array() const { return array_; }
  npy_intp count() const { return count_; }

 private:
  DataType dtype_;
  nb::object array_;
  npy_intp count_ = 0;
};

}  // namespace

nb::object CastNumbers(nb::handle value, nb::handle dtype) {
  std::array<npy_intp, 8> dims;  // deeper lists are rare, and would cost stack
  int rank = 0;
  nb::handle first = value;
  while (rank < static_cast<int>(dims.size()) && IsList(first) && PySequence_Fast_GET_SIZE(first.ptr()) > 0) {
    dims[rank++] = PySequence_Fast_GET_SIZE(first.ptr());
    first = PySequence_Fast_GET_ITEM(first.ptr(), 0);
  }
  if (!IsPythonNumber(first) && !(rank == 0 && PyArray_IsScalar(first.ptr(), Generic))) return {};
  const std::optional<DataType> wanted = FromNumpyDtype(DescrOf(dtype));
  if (!wanted) return {};
  Filler filler(*wanted, rank, dims.data());
  return filler.Fill(value) ? filler.array() : nb::object();
}

nb::object CastItems(const nb::list& items, nb::handle dtype) {
  if (!PyArray_DescrCheck(dtype.ptr())) throw nb::type_error("dtype must be a NumPy dtype");
  const std::optional<DataType> wanted = FromNumpyDtype(DescrOf(dtype));
  if (!wanted) return nb::none();
  const auto length = static_cast<npy_intp>(items.size());
  Filler filler(*wanted, 1, &length);
  return filler.Fill(items) ? filler.array() : nb::int_(filler.count());
}

}  // namespace aicpu::python
