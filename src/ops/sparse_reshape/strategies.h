// The strategies of SparseReshape. None takes any scratch.
#pragma once

#include "ops/strategy_set.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::sparse_reshape {

// To turn each row of `in`, a place in a dense tensor of shape `from`, into a row of `out`, that place in shape `to`.
struct Problem {
  const Operand& in;
  const Operand& from;
  const Operand& out;
  const Operand& to;
  int64_t dense_size;

  int64_t rows() const { return in.dims[0]; }
  int64_t size() const { return std::max(in.elements, out.elements); }
};

// One row at a time. It refuses the first bad row, where the other strategies only return false.
struct Plain : Plan {
  static constexpr const char* kName = "plain";
  static constexpr int64_t kMostUnplanned = 64;
  static std::optional<Plain> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  static bool Run(const Problem& p);
};

// What the strategies share that convert a block of rows at a time. blocks.h has their loop.
struct InBlocks : Plan {
  Streaming streaming = {};
};

// Blocks of rows in 64-bit integers, multiplying in place of dividing.
struct Scalars : InBlocks {
  static constexpr const char* kName = "scalars";
  static std::optional<Scalars> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;
};

// Blocks of rows in vectors, for the dense sizes whose arithmetic is exact in their lanes.
struct Vectors : InBlocks {
  static constexpr const char* kName = "vectors";
  static std::optional<Vectors> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  bool Run(const Problem& p, const Workspace& workspace) const;
};

using Strategies = StrategySet<Plain, Scalars, Vectors>;

}  // namespace aicpu::lib_impl::sparse_reshape
