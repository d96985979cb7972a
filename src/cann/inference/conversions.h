// Converts between the dtypes and tensors that kernels use (aicpu) and those that shape rules use (ge and gert).
#pragma once

#include "aicpu/cann/exe_graph/runtime/tensor.h"
#include "aicpu/tensor.h"

namespace aicpu::lib_impl {

// ge::DataType and aicpu::DataType have the same values below aicpu's DT_MAX, but for ge's DT_VARIANT.
inline DataType FromGe(ge::DataType dtype) {
  const auto same = static_cast<DataType>(dtype);
  return same >= 0 && same < DT_MAX && dtype != ge::DT_VARIANT ? same : DT_UNDEFINED;
}

inline std::vector<int64_t> DimsOf(const gert::Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

// The result borrows the tensor's data.
inline gert::Tensor ToGert(const Tensor& tensor) {
  gert::StorageShape shape;
  for (int64_t dim : tensor.GetTensorShape()->GetDimSizes()) shape.MutableOriginShape().AppendDim(dim);
  shape.MutableStorageShape() = shape.GetOriginShape();
  const auto format = static_cast<ge::Format>(tensor.GetTensorShape()->GetFormat());
  // To a shape rule, null data means an unknown value. An empty tensor's value is known, so it needs some address.
  alignas(16) static char nothing[16];
  void* data = tensor.GetData() == nullptr && tensor.NumElements() == 0 ? nothing : tensor.GetData();
  return {shape, {format, format, {}}, gert::kOnHost, static_cast<ge::DataType>(tensor.GetDataType()), data};
}

}  // namespace aicpu::lib_impl
