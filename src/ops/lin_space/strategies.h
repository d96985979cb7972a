// The strategies of LinSpace. Neither takes any scratch.
#pragma once

#include "ops/lin_space/ramp.h"
#include "ops/strategy_set.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::lin_space {

// The task of writing the first `count` values of a ramp.
struct Problem {
  Ramp ramp;
  int64_t count;
  const Operand& output;

  int64_t size() const { return output.elements; }
};

// One value at a time.
struct Plain : Plan {
  static constexpr const char* kName = "plain";
  static constexpr int64_t kMostUnplanned = 32;
  static std::optional<Plain> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  static void Run(const Problem& p);
};

// A vector of values at a time. The values of a strided output pass through a buffer on the stack.
struct Vectors : Plan {
  static constexpr const char* kName = "vectors";
  static std::optional<Vectors> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  void Run(const Problem& p, const Workspace& workspace) const;

  Streaming streaming;
};

using Strategies = StrategySet<Plain, Vectors>;

}  // namespace aicpu::lib_impl::lin_space
