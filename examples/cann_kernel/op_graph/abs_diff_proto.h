#pragma once

#include "graph/operator_reg.h"

namespace ge {

REG_OP(AbsDiff)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT, DT_UINT8}))
    .INPUT(y, TensorType({DT_FLOAT16, DT_FLOAT, DT_UINT8}))
    .OUTPUT(z, TensorType({DT_FLOAT16, DT_FLOAT, DT_UINT8}))
    .OP_END_FACTORY_REG(AbsDiff)

}  // namespace ge
