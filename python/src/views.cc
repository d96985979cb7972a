#include "views.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "dtypes.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

DataType RequireDtype(const char* op, const Argument& argument) {
  if (const std::optional<DataType> dtype = FromNumpyDtype(PyArray_DESCR(ArrayOf(argument.array)))) return *dtype;
  Refuse(op, argument.name,
         "has dtype " + std::string(nb::str(CallIn("aicpu._messages", "quote", DtypeOf(argument.array))).c_str()) +
             ", which is not supported");
}

nb::object Copy(nb::handle array) { return CallIn("aicpu._layout", "copy", array); }

std::vector<int64_t> DimsOf(PyArrayObject* array) {
  return {PyArray_DIMS(array), PyArray_DIMS(array) + PyArray_NDIM(array)};
}

// NumPy's strides count bytes, and a complex field of a record can be aligned without them being whole elements.
bool StepsByElements(PyArrayObject* array) {
  for (int i = 0; !PyArray_IS_C_CONTIGUOUS(array) && i < PyArray_NDIM(array); ++i) {
    if (PyArray_DIM(array, i) > 1 && PyArray_STRIDE(array, i) % PyArray_ITEMSIZE(array) != 0) return false;
  }
  return true;
}

std::vector<int64_t> StridesOf(PyArrayObject* array) {
  if (PyArray_IS_C_CONTIGUOUS(array)) return {};
  std::vector<int64_t> strides(PyArray_STRIDES(array), PyArray_STRIDES(array) + PyArray_NDIM(array));
  for (int64_t& stride : strides) stride /= PyArray_ITEMSIZE(array);
  return strides;
}

// The bytes of an array that is not empty lie in [begin, end).
struct Extent {
  explicit Extent(PyArrayObject* array)
      : begin(reinterpret_cast<uintptr_t>(PyArray_DATA(array))), end(begin + PyArray_ITEMSIZE(array)) {
    for (int i = 0; i < PyArray_NDIM(array); ++i) {
      const npy_intp stride = PyArray_STRIDE(array, i);
      (stride < 0 ? begin : end) += static_cast<uintptr_t>(stride) * (PyArray_DIM(array, i) - 1);
    }
  }

  uintptr_t begin;
  uintptr_t end;
};

}  // namespace

void Refuse(const char* op, const char* name, const std::string& fault) {
  throw nb::value_error((std::string(op) + ": " + name + " " + fault).c_str());
}

InputTensor BindInput(const char* op, Argument& input) {
  const DataType dtype = RequireDtype(op, input);
  if (!PyArray_ISBEHAVED_RO(ArrayOf(input.array)) || !StepsByElements(ArrayOf(input.array))) {
    input.array = Copy(input.array);
  }
  PyArrayObject* array = ArrayOf(input.array);
  return {dtype, PyArray_DATA(array), DimsOf(array), StridesOf(array)};
}

OutputTensor BindOutput(const char* op, const Argument& output) {
  const DataType dtype = RequireDtype(op, output);
  PyArrayObject* array = ArrayOf(output.array);
  const auto require = [&](bool condition, const char* fault) {
    if (!condition) Refuse(op, output.name, std::string("cannot be written in place: ") + fault);
  };
  require(PyArray_ISWRITEABLE(array), "it is read-only");
  require(PyArray_ISALIGNED(array), "it is not aligned");
  require(PyArray_ISNOTSWAPPED(array), "it is not in native byte order");
  require(StepsByElements(array), "its strides are not whole elements");
  return {dtype, PyArray_DATA(array), DimsOf(array), StridesOf(array)};
}

void KeepApart(Argument& input, const Argument& output) {
  if (output.array.is_none() || input.on_overlap == OnOverlap::kLeave) return;
  if (input.on_overlap == OnOverlap::kCopyUnlessContiguous && PyArray_IS_C_CONTIGUOUS(ArrayOf(input.array))) return;
  const Extent read(ArrayOf(input.array));
  const Extent written(ArrayOf(output.array));
  if (read.begin < written.end && written.begin < read.end) input.array = Copy(input.array);
}

bool IsSameView(const Argument& input, const Argument& output) {
  if (output.array.is_none()) return false;
  PyArrayObject* a = ArrayOf(input.array);
  PyArrayObject* b = ArrayOf(output.array);
  if (PyArray_DATA(a) != PyArray_DATA(b) || !PyArray_SAMESHAPE(a, b)) return false;
  for (int i = 0; i < PyArray_NDIM(a); ++i) {
    if (PyArray_DIM(a, i) > 1 && PyArray_STRIDE(a, i) != PyArray_STRIDE(b, i)) return false;
  }
  return true;
}

}  // namespace aicpu::python
