#pragma once

#include "aicpu/cann/exe_graph/runtime/kernel_context.h"

namespace gert {

// Its inputs are Tensors. Its outputs start with rank 0.
class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  // The origin shape.
  const Shape* GetInputShape(size_t index) const { return GetInputPointer<Shape>(index); }
  AICPU_GETTERS_BY_PORT(Shape)

  const Tensor* GetInputTensor(size_t index) const { return GetInputPointer<Tensor>(index); }
  AICPU_GETTERS_BY_PORT(Tensor)

  Shape* GetOutputShape(size_t index) { return index < outputs_.size() ? &outputs_[index] : nullptr; }

 private:
  std::vector<Shape> outputs_ = std::vector<Shape>(GetComputeNodeOutputNum());
};

}  // namespace gert
