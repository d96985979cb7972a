#pragma once

#include "aicpu/cann/register/op_impl_registry.h"

namespace aicpu::lib_impl {

using Inference = gert::OpImplKernelRegistry::OpImplFunctions;

// Which dims to infer: those of the shape rule, or the upper bounds of the range rule.
enum class InferredDims { kExact, kLargest };

// Sets the dtypes and dims of the context's outputs from CANN's rules. A failure leaves them as they were.
uint32_t Infer(const Inference& inference, InferredDims dims, CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
