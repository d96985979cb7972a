// The passes that only read the indices.
#pragma once

#include "core/call.h"
#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// A model may write out an expanded index, so that each row holds one value. Whether a few samples are like that.
bool RowsSeemConstant(const View& indices, const Problem& p);
// Scans all the rows, and if they are like that, makes the problem one by rows and returns true. Unless `list` is null,
// it meanwhile copies each row's value there, and the problem's indices are then that list.
bool FindConstantRows(const Operand& indices, const Machine& machine, const Budget& budget, char* list, Problem& p);
// The size of that list, or 0 for none. Indices that do not fit in cache get one: without it, each thread would wait
// for memory once for every row.
int64_t BytesToListRows(const Problem& p, const Machine& machine, const Budget& budget);

// Takes a few samples of the indices for the problem's guesses. If those ascend, it scans the rest to see if all do.
void StudyOrder(const View& indices, const Machine& machine, const Budget& budget, Problem& problem);

// Visits all that these functions can make of the problem, as far as a plan depends on it. It reads no index.
void ForEachPossibleStudy(Problem problem, bool rows_are_listed, FunctionRef<const Problem&> visit);

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
bool IndicesAreInRange(const Scatter& scatter, const Problem& problem, const Machine& machine, const Budget& budget);

// Names the first index that is out of range, in row-major order. It returns if there is none.
void RefuseBadIndex(const Operand& indices, int64_t axis, IndexRange range);

}  // namespace aicpu::lib_impl::scatter
