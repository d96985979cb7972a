// The passes that only read the indices.
#pragma once

#include "core/call.h"
#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// Improves the problem by what its indices hold. A few samples give its guesses. And if the samples are rows that each
// hold one value, as in a model that has written out an expanded index, it scans all rows. If they are all like that,
// the problem becomes one by rows. In the same way it finds out whether they are sorted.
void StudyIndices(const View& indices, const Budget& budget, Problem& problem);
// Visits all that StudyIndices can make of the problem, as far as a plan depends on it. It reads no index.
void ForEachPossibleStudy(Problem problem, FunctionRef<const Problem&> visit);

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
bool IndicesAreInRange(const Scatter& scatter, const Problem& problem, const Machine& machine, const Budget& budget);

// Names the first index that is out of range, in row-major order. It returns if there is none.
void RefuseBadIndex(const Operand& indices, int64_t axis, IndexRange range);

}  // namespace aicpu::lib_impl::scatter
