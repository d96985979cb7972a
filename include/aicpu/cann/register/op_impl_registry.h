// Registers an op's inference. At namespace scope:
//   IMPL_OP_INFERSHAPE(Cumsum).InferShape(InferShapeForCumsum).InferDataType(InferDataTypeForCumsum);
#pragma once

#include "aicpu/cann/exe_graph/runtime/infer_datatype_context.h"
#include "aicpu/cann/exe_graph/runtime/infer_shape_context.h"
#include "aicpu/cann/exe_graph/runtime/infer_shape_range_context.h"
#include "aicpu/cann/lib_impl/attr_of.h"
#include "aicpu/cann/lib_impl/ge_names.h"
#include "aicpu/cann/securec.h"
#include "aicpu/kernel.h"
#include "aicpu/schema.h"

namespace gert {

struct OpImplKernelRegistry {
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);

  // All that has been registered for an op.
  struct OpImplFunctions {
    InferShapeKernelFunc infer_shape = nullptr;
    InferDataTypeKernelFunc infer_datatype = nullptr;
    InferShapeRangeKernelFunc infer_shape_range = nullptr;
    std::vector<int32_t> value_inputs;  // the ports whose values the rules read
    std::vector<aicpu::OperatorSchema::Attr> private_attrs;
  };
};

}  // namespace gert

namespace aicpu::lib_impl {

// Each call adds to what the op has from any file. A field that is set already stays as it is.
class AICPU_API InferenceRegistration {
 public:
  using Registry = gert::OpImplKernelRegistry;

  explicit InferenceRegistration(const char* op);

  // This one also makes the op answer InferOp and InferShape.
  InferenceRegistration& InferShape(Registry::InferShapeKernelFunc rule);
  InferenceRegistration& InferDataType(Registry::InferDataTypeKernelFunc rule);
  InferenceRegistration& InferShapeRange(Registry::InferShapeRangeKernelFunc rule);
  InferenceRegistration& InputsDataDependency(std::initializer_list<int32_t> ports);

  // Tiling is the accelerator's.
  InferenceRegistration& TilingInputsDataDependency(std::initializer_list<int32_t> /*ports*/) { return *this; }

  // An attribute that comes after the proto's, and its default.
  template <typename T>
  InferenceRegistration& PrivateAttr(const char* name, const T& value) {
    return AddPrivateAttr(name, AttrOf(value));
  }

 private:
  InferenceRegistration& AddPrivateAttr(const char* name, const std::shared_ptr<AttrValue>& value);

  const char* op_;
};

// Null if nothing is registered for the op.
AICPU_API const gert::OpImplKernelRegistry::OpImplFunctions* FindInference(const char* op);

}  // namespace aicpu::lib_impl

#define IMPL_OP_INFERSHAPE(op) AICPU_REGISTER_INFERENCE(#op)
#define IMPL_OP(op) AICPU_REGISTER_INFERENCE(#op)
#define AICPU_REGISTER_INFERENCE(name) \
  [[maybe_unused]] static const auto AICPU_UNIQUE_NAME(__COUNTER__) = ::aicpu::lib_impl::InferenceRegistration(name)
