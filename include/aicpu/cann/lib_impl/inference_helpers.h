// The parts that shape rules are made of. A helper that returns a status also reports the cause of a failure. One
// that returns a bool leaves that to its caller, for whom false may be no error.
#pragma once

#include "aicpu/cann/exe_graph/runtime/infer_shape_context.h"
#include "aicpu/cann/log/log.h"

namespace Ops::Base {

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
// Whether a dim is -1: so false for an unknown rank.
AICPU_API bool IsUnknownShape(const gert::Shape& shape);
AICPU_API void SetUnknownShape(int64_t rank, gert::Shape& shape);

// Gives `x` if the divisor is 0.
template <typename T>
T CeilDiv(T x, T divisor) {
  if (divisor == 0) return x;
  return static_cast<T>(x / divisor + (x % divisor != 0 && (x > 0) == (divisor > 0) ? 1 : 0));
}

// NumPy's rule, where -1 yields to any dim but 1, and an unknown rank to none. On failure, `out` is the first shape.
AICPU_API bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* out);
inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* out) {
  return BroadcastShape({a, b}, out);
}

// Output 0 is like input 0.
AICPU_API ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
// Output 0 is the broadcast of the first `count` inputs, or of the first two.
AICPU_API ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count);
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}
// Output 0 is input 0, reduced along the axes in input 1. Attribute 0 says whether they stay, as dims of 1.
AICPU_API ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace Ops::Base

namespace aicpu::lib_impl {

// The first `count` values. False unless they are known, and are integers of 32 or 64 bits.
AICPU_API bool ReadIntegers(const gert::Tensor* tensor, int64_t count, int64_t* values);
AICPU_API bool ReadDims(const gert::Tensor* tensor, gert::Shape& shape);

AICPU_API ge::graphStatus Reduce(const gert::Shape* x, const std::vector<int64_t>& axes, bool keep_dims,
                                 gert::Shape* out);

template <typename T>
ge::graphStatus Reduce(const gert::Shape* x, const T* axes, int32_t count, bool keep_dims, gert::Shape* out) {
  OP_CHECK_IF(count < 0 || (count > 0 && axes == nullptr), OP_LOGE("the axes to reduce are unknown"),
              return ge::GRAPH_FAILED);
  return Reduce(x, std::vector<int64_t>(axes, axes + count), keep_dims, out);
}

}  // namespace aicpu::lib_impl

namespace Ops::Base {

// An input's first value, even if its shape is unknown. False if it has none, or ReadIntegers cannot read it.
template <typename T, typename Context>
bool GetConstInt(const Context* context, size_t index, T& value) {
  const gert::Tensor* tensor = context != nullptr ? context->GetInputTensor(index) : nullptr;
  if (tensor == nullptr || tensor->GetShapeSize() == 0) return false;
  // As in CANN, SetData(TensorData(address)) gives no value, since that data has no size and no placement.
  if (tensor->GetTensorData().GetSize() == 0 && tensor->GetPlacement() == gert::kTensorPlacementEnd) return false;
  int64_t first = 0;
  if (!aicpu::lib_impl::ReadIntegers(tensor, 1, &first)) return false;
  value = static_cast<T>(first);
  return true;
}

// These two take all the values as dims. The tensor's own dtype says how to read them.
template <typename Context>
bool GetConstIntToShape(const Context* context, size_t index, gert::Shape& shape) {
  return context != nullptr && aicpu::lib_impl::ReadDims(context->GetInputTensor(index), shape);
}
template <typename T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  return aicpu::lib_impl::ReadDims(tensor, shape);
}

// Axes may be negative, and may repeat. An unknown rank stays so.
template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* x, const T* axes, int32_t count, gert::Shape* out) {
  return aicpu::lib_impl::Reduce(x, axes, count, true, out);
}
template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* x, const T* axes, int32_t count, gert::Shape* out) {
  return aicpu::lib_impl::Reduce(x, axes, count, false, out);
}
template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* x, const gert::Tensor* axes, int32_t count, bool keep_dims,
                           gert::Shape* out) {
  return aicpu::lib_impl::Reduce(x, axes != nullptr ? axes->GetData<T>() : nullptr, count, keep_dims, out);
}

}  // namespace Ops::Base

// Marks a declaration in the operator repositories' own headers.
#ifndef OPBASE_API
#define OPBASE_API
#endif
