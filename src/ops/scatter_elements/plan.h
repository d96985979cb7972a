// Runs a scatter, for an op that has checked its arguments.
#pragma once

#include "core/call.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {

// Takes the cheapest strategy. False if an index is out of range.
bool PlanAndRun(const Scatter& scatter, const Call& call);

inline bool Run(const Scatter& scatter, const Call& call) {
  return Plain::IsSmall(scatter) ? Plain::RunSmall(scatter, call.machine()) : PlanAndRun(scatter, call);
}

// The most scratch that Run takes, whatever the indices. If data or y is null, it also covers a call in place.
int64_t MostScratch(const Scatter& scatter, const Call& call);

// Copies data to y, unless they are the same view.
void CopyOnly(const Operand& y, const Operand& data, const Call& call);

}  // namespace aicpu::lib_impl::scatter
