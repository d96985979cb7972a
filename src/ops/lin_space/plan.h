#pragma once

#include "ops/planning.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::lin_space {

// In values: where shards begin, and how many are staged at a time.
inline constexpr int64_t kBlock = 1024;

struct Problem {
  int64_t count;
  DataType dtype;
  bool dense;
};

struct Plan : BasicPlan {
  Streaming streaming;
  bool prefetch = false;  // the output, ahead of the stores
  int64_t block = kBlock;
  // Values go to `computed` first if they are to be rounded to halves, and to `staged` if the output has a stride.
  Region computed;
  Region staged;
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::lin_space
