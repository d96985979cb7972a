#pragma once

#include "ops/planning.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::sparse_reshape {

struct Problem {
  int64_t rows;
  int64_t from_rank;
  int64_t to_rank;
  int64_t size;  // of the dense tensor
  int64_t width;
  bool dense_input = true;
  bool dense_output = true;
};

struct Plan : BasicPlan {
  bool vectors = false;
  Streaming streaming;
  int64_t block_rows = 0;
  // A block's rows, where a tensor has strides or the output is streamed.
  Region old_rows;
  Region new_rows;
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::sparse_reshape
