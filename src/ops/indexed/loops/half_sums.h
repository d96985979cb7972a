// A row loop that sums halves with no wide cells in memory: a row's sums are float32 only while they are in registers.
#pragma once

#include "ops/indexed/loops/row_loops.h"

namespace aicpu::lib_impl::scatter {

// The loop's cells are dense rows of halves, and so are its updates. It rounds each time that the target changes, so
// all the updates of a row must follow each other in one list. Null if the instruction set has no such loop.
RowLoop HalfSumLoopFor(DataType half);

}  // namespace aicpu::lib_impl::scatter
