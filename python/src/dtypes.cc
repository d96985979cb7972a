#include "dtypes.h"

#include <string_view>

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

// bfloat16 is not here: its number is given out when ml_dtypes is imported.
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

}  // namespace

std::optional<DataType> FromNumpyDtype(const PyArray_Descr* dtype) {
  // By kind and width, since long and long long have different numbers. Other packages' dtypes reuse the kinds.
  if (PyTypeNum_ISNUMBER(dtype->type_num)) {
    for (const Entry& entry : kEntries) {
      if (entry.numpy_kind == dtype->kind && entry.width == PyDataType_ELSIZE(dtype)) return entry.dtype;
    }
  }
  if (std::string_view(dtype->typeobj->tp_name) == "ml_dtypes.bfloat16") return DT_BFLOAT16;
  return std::nullopt;
}

std::optional<DataType> FromDlpackDtype(nb::dlpack::dtype dtype) {
  if (dtype.lanes != 1) return std::nullopt;
  const auto code = static_cast<Code>(dtype.code);
  for (const Entry& entry : kEntries) {
    if (entry.dlpack_code == code && entry.width * 8 == dtype.bits) return entry.dtype;
  }
  if (code == Code::Bfloat && dtype.bits == 16) return DT_BFLOAT16;
  return std::nullopt;
}

PyArray_Descr* ToNumpyDtype(DataType dtype) {
  for (const Entry& entry : kEntries) {
    if (entry.dtype == dtype) return PyArray_DescrFromType(entry.numpy_number);
  }
  const nb::object bfloat16 = nb::module_::import_("ml_dtypes").attr("bfloat16");
  return PyArray_DescrFromTypeObject(bfloat16.ptr());
}

}  // namespace aicpu::python
