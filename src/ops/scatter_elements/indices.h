// The passes that only read the indices.
#pragma once

#include "core/call.h"
#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
bool IndicesAreInRange(const Operand& indices, int64_t length, const Budget& budget);

[[noreturn]] void RefuseFirstBadIndex(const Operand& indices, int64_t axis, int64_t length);

// Sets `nearby`. And if some rows of the indices each hold one value, as in a model that has expanded them, it guesses
// that all do.
void SampleIndices(const Operand& indices, Problem& problem);
// Tests that guess. For one plane, it can also copy each row's value to `firsts`.
bool AllRowsAreConstant(const Operand& indices, const Problem& problem, const Budget& budget, char* firsts);
// Visits all that SampleIndices can make of the problem. It reads no index.
void ForEachPossibleSample(const Operand& indices, Problem problem, FunctionRef<const Problem&> visit);

}  // namespace aicpu::lib_impl::scatter_elements
