#pragma once

#include "ops/planning.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::sparse_reshape {

struct Problem {
  int64_t rows;
  int64_t from_rank;
  int64_t to_rank;
  int64_t width;
  bool vectors;  // their arithmetic is exact for these shapes
  bool dense_output = true;
};

struct Plan : BasicPlan {
  Streaming streaming;
  Region staged;  // a block of new rows, if they are streamed
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::sparse_reshape
