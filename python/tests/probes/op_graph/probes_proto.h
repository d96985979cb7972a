#pragma once

#include "graph/operator_reg.h"

namespace ge {

REG_OP(Scale)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OPTIONAL_INPUT(bias, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .ATTR(scale, Float, 0.1)
    .OP_END_FACTORY_REG(Scale)

        REG_OP(Describe)
    .OUTPUT(text, TensorType({DT_UINT8}))
    .ATTR(count, Int, 7)
    .ATTR(exclusive, Bool, false)
    .ATTR(scale, Float, 1.5)
    .ATTR(mode, String, "fast")
    .ATTR(dtype, Type, DT_INT32)
    .ATTR(axes, ListInt, {0, 1})
    .ATTR(weights, ListFloat, {})
    .ATTR(flags, ListBool, {})
    .ATTR(words, ListString, {})
    .ATTR(dtypes, ListType, {})
    .ATTR(rows, ListListInt, {})
    .ATTR(table, Tensor, Tensor())
    .OP_END_FACTORY_REG(Describe)

        REG_OP(Deal)
    .DYNAMIC_INPUT(x, TensorType({DT_FLOAT}))
    .DYNAMIC_OUTPUT(y, TensorType({DT_FLOAT}))
    .ATTR(num, Int, 0)
    .OP_END_FACTORY_REG(Deal)

        REG_OP(Count)
    .DYNAMIC_INPUT(x, TensorType({DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_INT32, DT_UINT32}))
    .REQUIRED_ATTR(N, Int)
    .ATTR(dst_type, Int, 3)
    .OP_END_FACTORY_REG(Count)

        REG_OP(Pick)
    .INPUT(x, TensorType({DT_INT32, DT_INT64, DT_FLOAT}))
    .OPTIONAL_INPUT(position, TensorType({DT_INT32, DT_INT64}))
    .OPTIONAL_INPUT(unused, TensorType({DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_INT32, DT_INT64, DT_FLOAT}))
    .OP_END_FACTORY_REG(Pick)

        REG_OP(Positives)
    .INPUT(x, TensorType({DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT}))
    .OP_END_FACTORY_REG(Positives)

        REG_OP(PositivesInRange)
    .INPUT(x, TensorType({DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT}))
    .OP_END_FACTORY_REG(PositivesInRange)

        REG_OP(Bump)
    .INPUT(ref, TensorType({DT_FLOAT}))
    .OUTPUT(ref, TensorType({DT_FLOAT}))
    .REQUIRED_ATTR(position, Int)
    .OP_END_FACTORY_REG(Bump)

        REG_OP(BumpInPlace)
    .INPUT(x, TensorType({DT_FLOAT}))
    .REQUIRED_ATTR(position, Int)
    .OP_END_FACTORY_REG(BumpInPlace)

}  // namespace ge
