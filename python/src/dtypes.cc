#include "dtypes.h"

#include <string_view>

#include "interpreter.h"

namespace aicpu::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct Entry {
  DataType dtype;
  int numpy_number;
  char numpy_kind;
  Code dlpack_code;
  int width;
};

constexpr Entry kEntries[] = {
    {DT_INT64, NPY_INT64, 'i', Code::Int, 8},
    {DT_FLOAT, NPY_FLOAT32, 'f', Code::Float, 4},
    {DT_DOUBLE, NPY_FLOAT64, 'f', Code::Float, 8},
    {DT_INT32, NPY_INT32, 'i', Code::Int, 4},
    {DT_FLOAT16, NPY_FLOAT16, 'f', Code::Float, 2},
    {DT_INT16, NPY_INT16, 'i', Code::Int, 2},
    {DT_INT8, NPY_INT8, 'i', Code::Int, 1},
    {DT_UINT64, NPY_UINT64, 'u', Code::UInt, 8},
    {DT_UINT32, NPY_UINT32, 'u', Code::UInt, 4},
    {DT_UINT16, NPY_UINT16, 'u', Code::UInt, 2},
    {DT_UINT8, NPY_UINT8, 'u', Code::UInt, 1},
    {DT_BOOL, NPY_BOOL, 'b', Code::Bool, 1},
    {DT_COMPLEX64, NPY_COMPLEX64, 'c', Code::Complex, 8},
    {DT_COMPLEX128, NPY_COMPLEX128, 'c', Code::Complex, 16},
};

// These have no fixed number: NumPy gives them one when ml_dtypes is imported.
struct MlEntry {
  DataType dtype;
  const char* name;
  Code dlpack_code;
  int width;
};

constexpr MlEntry kMlEntries[] = {
    {DT_BFLOAT16, "bfloat16", Code::Bfloat, 2},
    {DT_FLOAT8_E4M3FN, "float8_e4m3fn", Code::Float8_E4M3FN, 1},
    {DT_FLOAT8_E5M2, "float8_e5m2", Code::Float8_E5M2, 1},
    {DT_FLOAT8_E8M0, "float8_e8m0fnu", Code::Float8_E8M0FNU, 1},
};

}  // namespace

std::optional<DataType> FromNumpyDtype(const PyArray_Descr* dtype) {
  // By kind and width, since long and long long have different numbers. Other packages' dtypes reuse the kinds.
  if (PyTypeNum_ISNUMBER(dtype->type_num)) {
    for (const Entry& entry : kEntries) {
      if (entry.numpy_kind == dtype->kind && entry.width == PyDataType_ELSIZE(dtype)) return entry.dtype;
    }
  }
  constexpr std::string_view kPackage = "ml_dtypes.";
  const std::string_view name = dtype->typeobj->tp_name;
  for (const MlEntry& entry : kMlEntries) {
    if (name.substr(0, kPackage.size()) == kPackage && name.substr(kPackage.size()) == entry.name) return entry.dtype;
  }
  return std::nullopt;
}

std::optional<DataType> FromDlpackDtype(nb::dlpack::dtype dtype) {
  if (dtype.lanes != 1) return std::nullopt;
  const auto code = static_cast<Code>(dtype.code);
  for (const Entry& entry : kEntries) {
    if (entry.dlpack_code == code && entry.width * 8 == dtype.bits) return entry.dtype;
  }
  for (const MlEntry& entry : kMlEntries) {
    if (entry.dlpack_code == code && entry.width * 8 == dtype.bits) return entry.dtype;
  }
  return std::nullopt;
}

PyArray_Descr* ToNumpyDtype(DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.dtype == dtype) return PyArray_DescrFromType(entry.numpy_number);
  }
  for (const MlEntry& entry : kMlEntries) {
    if (entry.dtype == dtype) return PyArray_DescrFromTypeObject(Attr(Import("ml_dtypes"), entry.name).ptr());
  }
  throw nb::value_error("a loaded shape rule gave an output no dtype that NumPy has. Give out= an array.");
}

}  // namespace aicpu::python
