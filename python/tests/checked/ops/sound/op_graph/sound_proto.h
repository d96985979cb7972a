#include "graph/operator_reg.h"

// clang-format off
namespace ge {
REG_OP(WritesItsRef).INPUT(ref, TensorType::ALL()).INPUT(value, TensorType::ALL()).OUTPUT(ref, TensorType::ALL()).OP_END_FACTORY_REG(WritesItsRef)
REG_OP(HasNoOutput).INPUT(x, TensorType::ALL()).OP_END_FACTORY_REG(HasNoOutput)
REG_OP(Scales).INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).ATTR(factor, Float, 2).OP_END_FACTORY_REG(Scales)
REG_OP(AddsAll).DYNAMIC_INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).OP_END_FACTORY_REG(AddsAll)
}  // namespace ge
// clang-format on
