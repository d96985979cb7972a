#pragma once

#include "aicpu/cann/exe_graph/runtime/kernel_context.h"

namespace gert {

// The dtypes are those of the descs. What is absent or out of range is DT_UNDEFINED.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const {
    return DataTypeOf(GetInputPointer<void>(index) != nullptr ? GetInputDesc(index) : nullptr);
  }
  AICPU_GETTERS_BY_PORT(DataType)

  ge::DataType GetOutputDataType(size_t index) const { return DataTypeOf(GetOutputDesc(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype) {
    if (index >= GetComputeNodeOutputNum()) return ge::GRAPH_FAILED;
    node_.output_descs[index].SetDataType(dtype);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType DataTypeOf(const CompileTimeTensorDesc* desc) {
    return desc != nullptr ? desc->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
