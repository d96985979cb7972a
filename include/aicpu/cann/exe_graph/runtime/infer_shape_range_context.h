#pragma once

#include "aicpu/cann/exe_graph/runtime/kernel_context.h"
#include "aicpu/cann/exe_graph/runtime/range.h"

namespace gert {

using TensorRange = Range<Tensor>;

// Its inputs are ranges of Tensors. Each output's bounds start with rank 0.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  // A Tensor begins with its origin shape.
  const Range<Shape>* GetInputShapeRange(size_t index) const { return GetInputPointer<Range<Shape>>(index); }
  AICPU_GETTERS_BY_PORT(ShapeRange)

  const TensorRange* GetInputTensorRange(size_t index) const { return GetInputPointer<TensorRange>(index); }
  AICPU_GETTERS_BY_PORT(TensorRange)

  Range<Shape>* GetOutputShapeRange(size_t index) { return index < outputs_.size() ? &outputs_[index].range : nullptr; }

 private:
  struct Output {
    Shape min;
    Shape max;
    Range<Shape> range{&min, &max};
  };

  std::vector<Output> outputs_ = std::vector<Output>(GetComputeNodeOutputNum());
};

}  // namespace gert
