// Conversions between float32 and the 16-bit floats. `dtype` is DT_FLOAT16 or DT_BFLOAT16. Every half comes back
// with the same bits, a signalling NaN too.
#pragma once

#include <cstdint>

#include "aicpu/types.h"

namespace aicpu::lib_impl {

void WidenHalves(DataType dtype, const void* halves, int64_t count, void* floats);

// Rounds to nearest even, whatever the rounding mode.
void NarrowToHalves(DataType dtype, const void* floats, int64_t count, void* halves);

}  // namespace aicpu::lib_impl
