// A quicker row loop for the commonest reduction, a sum of floats. It multiplies by the weights as it goes, and keeps a
// row's sums in registers for as long as the updates go to that row.
#pragma once

#include "ops/indexed/loops/row_loops.h"

namespace aicpu::lib_impl::scatter {

// A SumLoop works in vectors of up to so many bytes. A row must have that many, and each vector must have one weight.
inline constexpr int64_t kSummedVector = 32;

// For dense rows of cells and updates. `weights` may be null.
using SumLoop = void (*)(const Targets& cells, const Sources& updates, const Weights* weights, int64_t count,
                         int64_t columns);

// Null if the dtype or the instruction set has none.
SumLoop SumLoopFor(DataType dtype);

}  // namespace aicpu::lib_impl::scatter
