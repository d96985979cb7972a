// Converts between DLPack's dtypes and tensors and the library's.
#include <algorithm>
#include <cstring>

#include "boundary.h"
#include "convert.h"

namespace aicpu::c {
namespace {

using std::to_string;

// Type codes that came after DLPack 0.6, whose header therefore has no names for them.
enum LaterCode : uint8_t { kBool = 6, kFloat8E4m3fn = 10, kFloat8E5m2 = 12, kFloat8E8m0fnu = 14 };

struct DlpackType {
  DataType dtype;
  uint8_t code;
  uint8_t bits;
};

constexpr DlpackType kDlpackTypes[] = {
    {DT_FLOAT, kDLFloat, 32},
    {DT_INT64, kDLInt, 64},
    {DT_INT32, kDLInt, 32},
    {DT_FLOAT16, kDLFloat, 16},
    {DT_BFLOAT16, kDLBfloat, 16},
    {DT_DOUBLE, kDLFloat, 64},
    {DT_INT16, kDLInt, 16},
    {DT_INT8, kDLInt, 8},
    {DT_UINT64, kDLUInt, 64},
    {DT_UINT32, kDLUInt, 32},
    {DT_UINT16, kDLUInt, 16},
    {DT_UINT8, kDLUInt, 8},
    {DT_BOOL, kBool, 8},
    {DT_COMPLEX32, kDLComplex, 32},
    {DT_COMPLEX64, kDLComplex, 64},
    {DT_COMPLEX128, kDLComplex, 128},
    {DT_FLOAT8_E4M3FN, kFloat8E4m3fn, 8},
    {DT_FLOAT8_E5M2, kFloat8E5m2, 8},
    {DT_FLOAT8_E8M0, kFloat8E8m0fnu, 8},
};

// The CPU can read pinned and managed memory as its own.
constexpr int32_t kHostDevices[] = {kDLCPU, kDLCUDAHost, kDLROCMHost, kDLCUDAManaged};

constexpr int64_t kUnknownRank[] = {-2};

}  // namespace

std::optional<DLDataType> ToDlpack(DataType dtype) {
  for (const DlpackType& entry : kDlpackTypes) {
    if (entry.dtype == dtype) return DLDataType{entry.code, entry.bits, 1};
  }
  return std::nullopt;
}

DataType FromDlpack(DLDataType dtype) {
  if (dtype.lanes != 1) throw Refusal{"has a dtype of " + to_string(dtype.lanes) + " lanes, but lanes must be 1"};
  for (const DlpackType& entry : kDlpackTypes) {
    if (entry.code == dtype.code && entry.bits == dtype.bits) return entry.dtype;
  }
  throw Refusal{"has an unknown dtype: code " + to_string(dtype.code) + " with " + to_string(dtype.bits) + " bits"};
}

TensorView ViewOf(const DLTensor& tensor) {
  // device_type may hold a value that this DLPack's enum lacks. Reading that as the enum would be undefined behaviour.
  int32_t device = 0;
  std::memcpy(&device, &tensor.device.device_type, sizeof device);
  if (std::find(std::begin(kHostDevices), std::end(kHostDevices), device) == std::end(kHostDevices)) {
    throw Refusal{"is on device type " + to_string(device) +
                  ", but must be on the CPU (kDLCPU), or in pinned or managed memory"};
  }
  if (tensor.ndim < -1) throw Refusal{"has an ndim of " + to_string(tensor.ndim)};
  if (tensor.ndim > 0 && tensor.shape == nullptr) {
    throw Refusal{"has a null shape, but an ndim of " + to_string(tensor.ndim)};
  }
  // In C++ the shape [-2] means an unknown rank, which C states with an ndim of -1 instead.
  if (tensor.ndim == 1 && tensor.shape[0] == kUnknownRank[0]) {
    throw Refusal{"has shape [-2], but a dim must be at least 0, or -1 if unknown"};
  }
  const DataType dtype = FromDlpack(tensor.dtype);
  const auto address = reinterpret_cast<uintptr_t>(tensor.data);
  if (tensor.byte_offset > UINTPTR_MAX - address) {
    throw Refusal{"has a byte_offset of " + to_string(tensor.byte_offset) + ", which is past the end of memory"};
  }
  void* data = address == 0 ? nullptr : reinterpret_cast<void*>(address + tensor.byte_offset);
  if (tensor.ndim == -1) return {dtype, data, kUnknownRank};
  const auto rank = static_cast<size_t>(tensor.ndim);
  return {dtype, data, {tensor.shape, rank}, {tensor.strides, tensor.strides != nullptr ? rank : 0}};
}

}  // namespace aicpu::c
