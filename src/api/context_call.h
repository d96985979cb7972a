// Calls the built-in op that a context names.
#pragma once

#include <cstdint>

#include "aicpu/context.h"

namespace aicpu::lib_impl {

// The context remembers which checks have passed, so a rerun makes only those whose inputs have changed.
uint32_t RunBuiltin(CpuKernelContext& ctx);

uint32_t InferBuiltin(CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
