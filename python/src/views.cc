#include "views.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "dtypes.h"
#include "interpreter.h"

namespace aicpu::python {
namespace {

DataType RequireDtype(std::string_view op, const Argument& argument) {
  if (const std::optional<DataType> dtype = FromNumpyDtype(PyArray_DESCR(ArrayOf(argument.array)))) return *dtype;
  Refuse(op, argument.name,
         "has dtype " + std::string(nb::str(CallIn("aicpu._messages", "quote", DtypeOf(argument.array))).c_str()) +
             ", which is not supported");
}

nb::object Copy(nb::handle array) { return CallIn("aicpu._layout", "copy", array); }

// NumPy's strides count bytes, and a complex field of a record can be aligned without them being whole elements.
bool StepsByElements(PyArrayObject* array) {
  for (int i = 0; !PyArray_IS_C_CONTIGUOUS(array) && i < PyArray_NDIM(array); ++i) {
    if (PyArray_DIM(array, i) > 1 && PyArray_STRIDE(array, i) % PyArray_ITEMSIZE(array) != 0) return false;
  }
  return true;
}

BorrowedTensor ViewOf(DataType dtype, PyArrayObject* array, std::pmr::memory_resource& memory) {
  const auto rank = static_cast<size_t>(PyArray_NDIM(array));
  int64_t* strides = PyArray_IS_C_CONTIGUOUS(array) ? nullptr : CopyDims(PyArray_STRIDES(array), rank, memory);
  for (size_t i = 0; strides != nullptr && i < rank; ++i) strides[i] /= PyArray_ITEMSIZE(array);
  return {dtype, PyArray_DATA(array), rank, CopyDims(PyArray_DIMS(array), rank, memory), strides};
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

void Refuse(std::string_view op, const char* name, const std::string& fault) {
  throw nb::value_error((std::string(op) + ": " + name + " " + fault).c_str());
}

int64_t* CopyDims(const int64_t* dims, size_t rank, std::pmr::memory_resource& memory) {
  if (rank == 0) return nullptr;
  int64_t* copy = std::pmr::polymorphic_allocator<int64_t>(&memory).allocate(rank);
  copy[0] = dims[0];  // most small tensors then need no call of memmove
  std::copy(dims + 1, dims + rank, copy + 1);
  return copy;
}

BorrowedTensor BindInput(std::string_view op, Argument& input, std::pmr::memory_resource& memory) {
  const DataType dtype = RequireDtype(op, input);
  if (!PyArray_ISBEHAVED_RO(ArrayOf(input.array)) || !StepsByElements(ArrayOf(input.array))) {
    input.array = Copy(input.array);
  }
  return ViewOf(dtype, ArrayOf(input.array), memory);
}

BorrowedTensor BindOutput(std::string_view op, const Argument& output, std::pmr::memory_resource& memory) {
  const DataType dtype = RequireDtype(op, output);
  PyArrayObject* array = ArrayOf(output.array);
  const auto require = [&](bool condition, const char* fault) {
    if (!condition) Refuse(op, output.name, std::string("cannot be written in place: ") + fault);
  };
  require(PyArray_ISWRITEABLE(array), "it is read-only");
  require(PyArray_ISALIGNED(array), "it is not aligned");
  require(PyArray_ISNOTSWAPPED(array), "it is not in native byte order");
  require(StepsByElements(array), "its strides are not whole elements");
  return ViewOf(dtype, array, memory);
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
