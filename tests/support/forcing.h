// Runs a call by each of its op's strategies. Their names come from the debug log, so a new one is tested at once.
#pragma once

#include <functional>

#include "support/harness.h"

namespace aicpu::test {

// Calls test(strategy) with each strategy forced in turn that offers itself for the call that `run` makes.
void ForEachStrategy(const std::function<void()>& run, const std::function<void(const std::string&)>& test);

// The same, for a call on tensors that are laid out at random. Each strategy gets fresh tensors of the same layout.
void ForEachStrategy(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& outputs,
                     const std::function<void(const ViewedCall&, const std::string&)>& test);

// Calls test(call, expected) for `count` random calls of each op, with up to about so many elements in a tensor.
void ForRandomCalls(Random& random, int count, int64_t elements,
                    const std::function<void(const Case&, const std::vector<Value>&)>& test);

}  // namespace aicpu::test
