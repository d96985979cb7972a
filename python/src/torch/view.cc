#include "view.h"

#include <nanobind/ndarray.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace aicpu::torch {
namespace {

// The start of DLPack 1.x's DLPackExchangeAPI.
struct ExchangeApi {
  std::array<uint32_t, 2> version;
  std::array<const void*, 4> unused;
  int (*describe)(void* object, nb::dlpack::dltensor* description);
};

struct {
  const ExchangeApi* exchange;
  nb::handle tensor_type;
  nb::handle parameter_type;
  nb::handle new_empty;
} pytorch;

struct DtypeCode {
  uint8_t code;  // DLPack's DLDataTypeCode
  uint8_t bits;
  DataType dtype;
};

constexpr DtypeCode kDtypeCodes[] = {
    {2, 32, DT_FLOAT},       {0, 64, DT_INT64},         {2, 64, DT_DOUBLE},     {2, 16, DT_FLOAT16},
    {4, 16, DT_BFLOAT16},    {0, 32, DT_INT32},         {0, 16, DT_INT16},      {0, 8, DT_INT8},
    {1, 8, DT_UINT8},        {1, 16, DT_UINT16},        {1, 32, DT_UINT32},     {1, 64, DT_UINT64},
    {6, 8, DT_BOOL},         {5, 32, DT_COMPLEX32},     {5, 64, DT_COMPLEX64},  {5, 128, DT_COMPLEX128},
    {12, 8, DT_FLOAT8_E5M2}, {10, 8, DT_FLOAT8_E4M3FN}, {14, 8, DT_FLOAT8_E8M0}};

DataType DtypeOf(nb::dlpack::dtype described) {
  for (const DtypeCode& entry : kDtypeCodes) {
    if (entry.code == described.code && entry.bits == described.bits && described.lanes == 1) return entry.dtype;
  }
  return DT_UNDEFINED;
}

}  // namespace

int64_t View::Count() const {
  return std::accumulate(dims.begin(), dims.begin() + rank, int64_t{1}, std::multiplies<>());
}

void BindTensors(nb::handle torch) {
  pytorch.tensor_type = nb::getattr(torch, "Tensor").release();
  pytorch.parameter_type = nb::getattr(torch.attr("nn"), "Parameter").release();
  pytorch.new_empty = nb::getattr(pytorch.tensor_type, "new_empty").release();
  const nb::object capsule = pytorch.tensor_type.attr("__dlpack_c_exchange_api__");
  pytorch.exchange = static_cast<const ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  if (pytorch.exchange == nullptr) throw nb::python_error();
  if (pytorch.exchange->version[0] != 1 || pytorch.exchange->describe == nullptr) {
    throw nb::import_error("aicpu.torch needs a PyTorch with version 1 of DLPack's exchange API");
  }
}

std::optional<View> TryViewOf(nb::handle object) {
  if (!PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(pytorch.tensor_type.ptr()))) return {};
  nb::dlpack::dltensor description;
  if (pytorch.exchange->describe(object.ptr(), &description) != 0) {
    PyErr_Clear();
    return {};
  }
  if (description.device.device_type != nb::device::cpu::value || description.ndim > View::kMaxRank) return {};

  View tensor;
  tensor.dtype = DtypeOf(description.dtype);
  tensor.rank = description.ndim;
  std::copy_n(description.shape, tensor.rank, tensor.dims.begin());
  std::copy_n(description.strides, tensor.rank, tensor.strides.begin());
  if (tensor.dtype == DT_UNDEFINED || (description.data == nullptr && tensor.Count() != 0)) return {};
  tensor.data = static_cast<char*>(description.data) + description.byte_offset;
  return tensor;
}

View ViewOf(nb::handle object) {
  if (const std::optional<View> tensor = TryViewOf(object)) return *tensor;
  const nb::str message(
      "a tensor must hold data on the CPU, and have a supported dtype and at most 32 dims. "
      "This one has the dtype {} and the rank {}");
  throw nb::value_error(message.format(object.attr("dtype"), object.attr("ndim")).c_str());
}

bool IsPlainTensor(nb::handle object) {
  return object.type().is(pytorch.tensor_type) || object.type().is(pytorch.parameter_type);
}

nb::object NewEmpty(nb::handle like, const View& shape) {
  if (!IsPlainTensor(like)) return {};
  nb::list dims;
  for (int d = 0; d < shape.rank; ++d) dims.append(shape.dims[d]);
  return pytorch.new_empty(like, dims);
}

bool IsDenseFrom(const View& tensor, int first) {
  int64_t stride = 1;
  for (int d = tensor.rank - 1; d >= first; --d) {
    if (tensor.strides[d] != stride) return false;
    stride *= tensor.dims[d];
  }
  return true;
}

bool MergeDims(View& tensor, int first, int count) {
  if (count == 1) return true;
  if (tensor.rank - count >= View::kMaxRank) return false;
  int64_t length = 1;
  int64_t stride = 1;
  for (int d = first + count - 1; d >= first; --d) {
    if (tensor.dims[d] == 1) continue;
    if (length == 1) stride = tensor.strides[d];
    if (tensor.strides[d] != length * stride) return false;
    length *= tensor.dims[d];
  }

  const View before = tensor;
  tensor.rank = before.rank - count + 1;
  tensor.dims[first] = length;
  tensor.strides[first] = stride;
  for (int d = first + 1; d < tensor.rank; ++d) {
    tensor.dims[d] = before.dims[d + count - 1];
    tensor.strides[d] = before.strides[d + count - 1];
  }
  return true;
}

bool Broadcast(View& tensor, const View& shape) {
  const int missing = shape.rank - tensor.rank;
  if (missing < 0) return false;
  for (int d = shape.rank - 1; d >= 0; --d) {
    const int64_t length = d < missing ? 1 : tensor.dims[d - missing];
    if (length != 1 && length != shape.dims[d]) return false;
    tensor.strides[d] = length == 1 ? 0 : tensor.strides[d - missing];
    tensor.dims[d] = shape.dims[d];
  }
  tensor.rank = shape.rank;
  return true;
}

}  // namespace aicpu::torch
