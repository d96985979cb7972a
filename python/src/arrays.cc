#include "arrays.h"

#include <algorithm>
#include <numeric>

#include "dtypes.h"

namespace aicpu::python {

Span<int64_t> CopyDims(Span<int64_t> dims, Memory& memory) {
  if (dims.empty()) return {};
  int64_t* copy = memory.Take<int64_t>(dims.size());
  copy[0] = dims[0];  // most small tensors then need no call of memmove
  std::copy(dims.begin() + 1, dims.end(), copy + 1);
  return {copy, dims.size()};
}

bool AreEqual(Span<int64_t> a, Span<int64_t> b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

double CountOf(Span<int64_t> dims) {
  double count = 1;
  for (const int64_t dim : dims) count *= static_cast<double>(dim);
  return count;
}

void RefuseDtype(const char* name, nb::handle dtype, const std::string& reason) {
  const nb::str quoted(CallIn("aicpu._messages", "quote", dtype));
  throw nb::value_error((std::string(name) + " has dtype " + quoted.c_str() + ", " + reason).c_str());
}

DataType RequireDtype(const char* name, nb::handle dtype) {
  if (const std::optional<DataType> known = FromNumpyDtype(dtype)) return *known;
  RefuseDtype(name, dtype, "which is not supported");
}

const char* ObstacleIn(nb::handle array, bool to_write) {
  PyArrayObject* fields = ArrayOf(array);
  if (to_write && !PyArray_ISWRITEABLE(fields)) return "it is read-only";
  if (!PyArray_ISALIGNED(fields)) return "it is not aligned";
  if (!PyArray_ISNOTSWAPPED(fields)) return "it is not in native byte order";
  // NumPy's strides count bytes, and a complex field of a record can be aligned without them being whole elements.
  for (int i = 0; !PyArray_IS_C_CONTIGUOUS(fields) && i < PyArray_NDIM(fields); ++i) {
    const bool is_whole = PyArray_STRIDE(fields, i) % PyArray_ITEMSIZE(fields) == 0;
    if (!is_whole && PyArray_DIM(fields, i) > 1) return "its strides are not whole elements";
  }
  return nullptr;
}

TensorView ViewOfArray(nb::handle array, DataType dtype, Memory& memory) {
  PyArrayObject* fields = ArrayOf(array);
  const size_t rank = PyArray_NDIM(fields);
  const Span<int64_t> dims = CopyDims({PyArray_DIMS(fields), rank}, memory);
  if (PyArray_IS_C_CONTIGUOUS(fields)) return {dtype, PyArray_DATA(fields), dims};
  int64_t* strides = memory.Take<int64_t>(rank);
  for (size_t i = 0; i < rank; ++i) strides[i] = PyArray_STRIDES(fields)[i] / PyArray_ITEMSIZE(fields);
  return {dtype, PyArray_DATA(fields), dims, {strides, rank}};
}

nb::object ArrayOfView(const TensorView& view, nb::object dtype, bool writable, nb::handle owner) {
  if (dtype.is_none()) throw nb::value_error("a loaded shape rule gave an output no dtype that NumPy has. Give out=.");
  std::array<npy_intp, NPY_MAXDIMS> strides;
  const size_t stride_count = view.data == nullptr ? 0 : view.strides.size();
  for (size_t i = 0; i < stride_count; ++i) strides[i] = view.strides[i] * GetSizeByDataType(view.dtype);
  const int flags = writable && view.data != nullptr ? NPY_ARRAY_WRITEABLE : 0;
  nb::object array = Checked(
      PyArray_NewFromDescr(&PyArray_Type, DescrOf(dtype.release()), static_cast<int>(view.dims.size()),
                           view.dims.data(), stride_count > 0 ? strides.data() : nullptr, view.data, flags, nullptr));
  if (owner && PyArray_SetBaseObject(ArrayOf(array), owner.inc_ref().ptr()) < 0) throw nb::python_error();
  return array;
}

Extent::Extent(const TensorView& view) : begin(reinterpret_cast<uintptr_t>(view.data)), end(begin) {
  const uintptr_t width = GetSizeByDataType(view.dtype);
  end += view.strides.empty() ? std::accumulate(view.dims.begin(), view.dims.end(), width, std::multiplies()) : width;
  for (size_t i = 0; i < view.strides.size(); ++i) {
    (view.strides[i] < 0 ? begin : end) += width * view.strides[i] * (view.dims[i] - 1);
  }
}

}  // namespace aicpu::python
