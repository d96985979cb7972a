#pragma once

#include <gtest/gtest.h>

#include "log/log.h"
#include "op_infer_shape_context_builder.h"

namespace gert {

inline void PrintTo(const Shape& shape, std::ostream* out) { *out << Ops::Base::ToString(shape); }

namespace test {

using Dims = std::vector<int64_t>;

inline Tensor TensorOf(const Shape& dims, ge::DataType dtype = ge::DT_FLOAT, void* data = nullptr) {
  StorageShape shape;
  shape.MutableOriginShape() = shape.MutableStorageShape() = dims;
  return {shape, {ge::FORMAT_NHWC, ge::FORMAT_ND, ExpandDimsType()}, kOnHost, dtype, data};
}

template <typename Builder = OpInferShapeContextBuilder>
Builder Named() {
  return Builder().OpType("Type").OpName("name");
}

// A context with one output, which owns its inputs.
class ShapeContext {
 public:
  explicit ShapeContext(std::vector<Tensor> inputs, OpInferShapeContextBuilder builder = Named())
      : inputs_(std::move(inputs)) {
    std::vector<Tensor*> addresses;
    addresses.reserve(inputs_.size());
    for (Tensor& input : inputs_) addresses.push_back(&input);
    holder_ = builder.IONum(inputs_.size(), 1).InputTensors(addresses).Build();
  }

  InferShapeContext* get() const { return holder_.GetContext(); }
  const Shape& output() const { return *get()->GetOutputShape(0); }

 private:
  std::vector<Tensor> inputs_;
  ContextHolder<InferShapeContext> holder_;
};

}  // namespace test
}  // namespace gert
