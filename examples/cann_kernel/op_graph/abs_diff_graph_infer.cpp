#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferDataTypeForAbsDiff(gert::InferDataTypeContext* context) {
  const ge::DataType x = context->GetInputDataType(0);
  const ge::DataType y = context->GetInputDataType(1);
  OP_CHECK_IF(x != y, OP_LOGE_FOR_INVALID_DTYPE(context, "y", Ops::Base::ToString(y), Ops::Base::ToString(x)),
              return ge::GRAPH_FAILED);
  return context->SetOutputDataType(0, x);
}

IMPL_OP(AbsDiff).InferDataType(InferDataTypeForAbsDiff);

}  // namespace ops
