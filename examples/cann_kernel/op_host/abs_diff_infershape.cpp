#include "infershape_broadcast_util.h"
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferShapeForAbsDiff(gert::InferShapeContext* context) {
  return Ops::Base::InferShape4Broadcast(context);
}

IMPL_OP_INFERSHAPE(AbsDiff).InferShape(InferShapeForAbsDiff);

}  // namespace ops
