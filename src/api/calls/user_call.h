// Serves an OpCall with a user's kernel or shape rule. Those see their arguments as a context, so one is built.
#pragma once

#include "aicpu/run_op.h"
#include "api/registry/lookup.h"

namespace aicpu::lib_impl {

uint32_t RunUserOp(const KERNEL_CREATOR_FUN& creator, const OpCall& call, Leniency leniency, const SpecSink& written);
// `output_count` counts only if neither the rule nor the op's schema fixes the number of outputs.
uint32_t InferUserOp(const ShapeRule& rule, const OpCall& call, Leniency leniency, size_t output_count,
                     const SpecSink& inferred);

inline void Tell(const SpecSink& sink, DataType dtype, Dims dims) {
  const CancellationDeferred deferred;  // the sink is a user's code
  sink(dtype, {dims.begin(), static_cast<size_t>(dims.rank())});
}

}  // namespace aicpu::lib_impl
