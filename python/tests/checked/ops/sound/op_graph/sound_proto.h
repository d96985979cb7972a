#include "graph/operator_reg.h"

// clang-format off
namespace ge {
REG_OP(WritesItsRef).INPUT(ref, TensorType::ALL()).INPUT(value, TensorType::ALL()).OUTPUT(ref, TensorType::ALL()).OP_END_FACTORY_REG(WritesItsRef)
REG_OP(HasNoOutput).INPUT(x, TensorType::ALL()).OP_END_FACTORY_REG(HasNoOutput)
REG_OP(Scales).INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).ATTR(factor, Float, 2).OP_END_FACTORY_REG(Scales)
REG_OP(AddsBias).INPUT(x, TensorType({DT_FLOAT})).OPTIONAL_INPUT(scale, TensorType({DT_FLOAT})).OPTIONAL_INPUT(bias, TensorType({DT_FLOAT})).OPTIONAL_INPUT(limit, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(AddsBias)
REG_OP(AddsAll).DYNAMIC_INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).OP_END_FACTORY_REG(AddsAll)
}  // namespace ge
// clang-format on
