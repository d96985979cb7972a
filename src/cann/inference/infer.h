#pragma once

#include "aicpu/cann/register/op_impl_registry.h"

namespace aicpu::lib_impl {

using Inference = gert::OpImplKernelRegistry::OpImplFunctions;

// Sets the dtypes and dims of the context's outputs from CANN's rules. A failure leaves them as they were.
uint32_t Infer(const Inference& inference, CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
