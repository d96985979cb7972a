// The inner loop that multiplies rows of updates by their weights.
#pragma once

#include "ops/indexed/loops/row_loops.h"

namespace aicpu::lib_impl::scatter {

// Writes the products of `count` rows side by side, each rounded to the dtype. It prefetches rows of updates as far as
// `known`, which may be more.
using WeighLoop = void (*)(const Sources& updates, const Weights& weights, int64_t count, int64_t known,
                           int64_t columns, void* products);

// For the integers and the floats.
WeighLoop WeighLoopFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter
