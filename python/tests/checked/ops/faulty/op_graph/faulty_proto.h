#include "graph/operator_reg.h"

// clang-format off
namespace ge {
REG_OP(ReadsDoublesAsFloats).INPUT(x, TensorType({DT_FLOAT, DT_DOUBLE, DT_INT8})).OUTPUT(y, TensorType({DT_FLOAT, DT_DOUBLE, DT_INT8})).OP_END_FACTORY_REG(ReadsDoublesAsFloats)
}  // namespace ge
// clang-format on
