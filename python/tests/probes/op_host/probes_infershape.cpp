#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus LikeFirstInput(gert::InferShapeContext* context) {
  const gert::Shape* shape = context->GetInputShape(0);
  OP_CHECK_IF(shape->GetDimNum() > 2, OP_LOGE(context, "the rule wants a matrix at most"), return ge::GRAPH_FAILED);
  for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) *context->GetOutputShape(i) = *shape;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus UnknownLength(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = gert::Shape({-1});
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus AtMostAll(gert::InferShapeRangeContext* context) {
  *context->GetOutputShapeRange(0)->GetMax() = gert::Shape({context->GetInputShapeRange(0)->GetMax()->GetShapeSize()});
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Scalar(gert::InferShapeContext* /*context*/) { return ge::GRAPH_SUCCESS; }

IMPL_OP_INFERSHAPE(Count).InferShape(Scalar);
IMPL_OP_INFERSHAPE(Pick).InferShape(Scalar);
IMPL_OP_INFERSHAPE(Scale).InferShape(LikeFirstInput);
IMPL_OP_INFERSHAPE(Deal).InferShape(LikeFirstInput);
IMPL_OP_INFERSHAPE(Bump).InferShape(LikeFirstInput);
IMPL_OP_INFERSHAPE(PositivesInRange).InferShape(UnknownLength).InferShapeRange(AtMostAll);
IMPL_OP_INFERSHAPE(Positives).InferShape(UnknownLength);

}  // namespace ops
