#include "graph/operator_reg.h"

// clang-format off
namespace ge {
REG_OP(WritesItsRef).INPUT(ref, TensorType({DT_FLOAT})).INPUT(value, TensorType({DT_FLOAT})).OUTPUT(ref, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(WritesItsRef)
REG_OP(HasNoOutput).INPUT(x, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(HasNoOutput)
REG_OP(Scales).INPUT(x, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT})).ATTR(factor, Float, 2).OP_END_FACTORY_REG(Scales)
REG_OP(AddsBias).INPUT(x, TensorType({DT_FLOAT})).OPTIONAL_INPUT(scale, TensorType({DT_FLOAT})).OPTIONAL_INPUT(bias, TensorType({DT_FLOAT})).OPTIONAL_INPUT(limit, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(AddsBias)
REG_OP(Halves).INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT, DT_DOUBLE, DT_INT32})).OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT, DT_DOUBLE, DT_INT32})).OP_END_FACTORY_REG(Halves)
REG_OP(SumsAlong).INPUT(x, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT})).ATTR(axis, Int, 1).ATTR(scale, Float, 1).OP_END_FACTORY_REG(SumsAlong)
REG_OP(TrustsFloatIndex).INPUT(x, TensorType({DT_FLOAT, DT_INT32})).INPUT(index, TensorType({DT_FLOAT, DT_INT32})).OUTPUT(y, TensorType({DT_FLOAT, DT_INT32})).OP_END_FACTORY_REG(TrustsFloatIndex)
REG_OP(AddsAll).DYNAMIC_INPUT(x, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(AddsAll)
}  // namespace ge
// clang-format on
