#include "dtypes.h"

#include <array>
#include <string_view>

namespace aicpu::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct Entry {
  DataType dtype;
  Code dlpack_code;
  int bits;
  int numpy_number;
  const char* ml_dtypes_name = nullptr;  // that package's dtypes have no fixed number
};

constexpr Entry kEntries[] = {
    {DT_INT64, Code::Int, 64, NPY_INT64},
    {DT_FLOAT, Code::Float, 32, NPY_FLOAT32},
    {DT_DOUBLE, Code::Float, 64, NPY_FLOAT64},
    {DT_INT32, Code::Int, 32, NPY_INT32},
    {DT_FLOAT16, Code::Float, 16, NPY_FLOAT16},
    {DT_INT16, Code::Int, 16, NPY_INT16},
    {DT_INT8, Code::Int, 8, NPY_INT8},
    {DT_UINT64, Code::UInt, 64, NPY_UINT64},
    {DT_UINT32, Code::UInt, 32, NPY_UINT32},
    {DT_UINT16, Code::UInt, 16, NPY_UINT16},
    {DT_UINT8, Code::UInt, 8, NPY_UINT8},
    {DT_BOOL, Code::Bool, 8, NPY_BOOL},
    {DT_COMPLEX64, Code::Complex, 64, NPY_COMPLEX64},
    {DT_COMPLEX128, Code::Complex, 128, NPY_COMPLEX128},
    {DT_INT64, Code::Int, 64, NPY_LONGLONG},  // to NumPy, long long is another type than long
    {DT_UINT64, Code::UInt, 64, NPY_ULONGLONG},
    {DT_BFLOAT16, Code::Bfloat, 16, NPY_NOTYPE, "bfloat16"},
    {DT_FLOAT8_E4M3FN, Code::Float8_E4M3FN, 8, NPY_NOTYPE, "float8_e4m3fn"},
    {DT_FLOAT8_E5M2, Code::Float8_E5M2, 8, NPY_NOTYPE, "float8_e5m2"},
    {DT_FLOAT8_E8M0, Code::Float8_E8M0FNU, 8, NPY_NOTYPE, "float8_e8m0fnu"},
};

}  // namespace

std::optional<DataType> FromNumpyDtype(nb::handle dtype) {
  constexpr std::string_view kPackage = "ml_dtypes.";
  for (const Entry& entry : kEntries) {
    if (entry.numpy_number == DescrOf(dtype)->type_num) return entry.dtype;
    if (entry.ml_dtypes_name == nullptr) continue;
    const std::string_view name = DescrOf(dtype)->typeobj->tp_name;
    if (name.substr(0, kPackage.size()) != kPackage) break;
    if (name.substr(kPackage.size()) == entry.ml_dtypes_name) return entry.dtype;
  }
  return std::nullopt;
}

std::optional<DataType> FromDlpackDtype(nb::dlpack::dtype dtype) {
  for (const Entry& entry : kEntries) {
    const bool matches = entry.dlpack_code == static_cast<Code>(dtype.code) && entry.bits == dtype.bits;
    if (matches && dtype.lanes == 1) return entry.dtype;
  }
  return std::nullopt;
}

nb::object ToNumpyDtype(DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.dtype != dtype) continue;
    if (entry.ml_dtypes_name == nullptr) return Checked(PyArray_DescrFromType(entry.numpy_number));
    // Finding one takes a third of a small call, so it is kept, under the GIL, and never released.
    static std::array<nb::handle, std::size(kEntries)> found;
    nb::handle& kept = found[&entry - kEntries];
    if (!kept) {
      kept = Checked(PyArray_DescrFromTypeObject(Attr(Import("ml_dtypes"), entry.ml_dtypes_name).ptr())).release();
    }
    return nb::borrow(kept);
  }
  return nb::none();
}

}  // namespace aicpu::python
