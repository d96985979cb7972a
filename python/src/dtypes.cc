#include "dtypes.h"

#include <string_view>

namespace aicpu::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct Entry {
  DataType dtype;
  Code dlpack_code;
  int numpy_number;
  const char* ml_dtypes_name = nullptr;  // that package's dtypes have no fixed number
};

constexpr Entry kEntries[] = {
    {DT_INT64, Code::Int, NPY_INT64},
    {DT_FLOAT, Code::Float, NPY_FLOAT32},
    {DT_DOUBLE, Code::Float, NPY_FLOAT64},
    {DT_INT32, Code::Int, NPY_INT32},
    {DT_FLOAT16, Code::Float, NPY_FLOAT16},
    {DT_INT16, Code::Int, NPY_INT16},
    {DT_INT8, Code::Int, NPY_INT8},
    {DT_UINT64, Code::UInt, NPY_UINT64},
    {DT_UINT32, Code::UInt, NPY_UINT32},
    {DT_UINT16, Code::UInt, NPY_UINT16},
    {DT_UINT8, Code::UInt, NPY_UINT8},
    {DT_BOOL, Code::Bool, NPY_BOOL},
    {DT_COMPLEX64, Code::Complex, NPY_COMPLEX64},
    {DT_COMPLEX128, Code::Complex, NPY_COMPLEX128},
    {DT_INT64, Code::Int, NPY_LONGLONG},  // to NumPy, long long is another type than long
    {DT_UINT64, Code::UInt, NPY_ULONGLONG},
    {DT_BFLOAT16, Code::Bfloat, NPY_NOTYPE, "bfloat16"},
    {DT_FLOAT8_E4M3FN, Code::Float8_E4M3FN, NPY_NOTYPE, "float8_e4m3fn"},
    {DT_FLOAT8_E5M2, Code::Float8_E5M2, NPY_NOTYPE, "float8_e5m2"},
    {DT_FLOAT8_E8M0, Code::Float8_E8M0FNU, NPY_NOTYPE, "float8_e8m0fnu"},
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
    if (entry.dlpack_code != static_cast<Code>(dtype.code) || dtype.lanes != 1) continue;
    if (GetSizeByDataType(entry.dtype) * 8 == dtype.bits) return entry.dtype;
  }
  return std::nullopt;
}

nb::object ToNumpyDtype(DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.dtype != dtype) continue;
    if (entry.ml_dtypes_name == nullptr) return Checked(PyArray_DescrFromType(entry.numpy_number));
    return Checked(PyArray_DescrFromTypeObject(Attr(Import("ml_dtypes"), entry.ml_dtypes_name).ptr()));
  }
  return nb::none();
}

}  // namespace aicpu::python
