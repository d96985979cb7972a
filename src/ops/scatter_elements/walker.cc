#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {

Walker::Walker(const Problem& problem, int64_t columns, int64_t cell_stride)
    : problem_(problem), cell_stride_(cell_stride) {
  if (columns < problem.columns) {
    ahead_ = CeilDiv(kBlock, columns) * problem.columns;
  } else if (columns < kBlock) {
    rows_per_block_ = std::min(problem.rows, kBlock / columns);
    planes_per_block_ = std::clamp<int64_t>(kBlock / (problem.rows * columns), 1, problem.planes);
  }
  const int64_t block_columns = std::min(columns, kBlock);
  int64_t* base = bases_;
  for (int64_t plane = 0; plane < planes_per_block_; ++plane) {
    for (int64_t i = 0, column = 0; i < rows_per_block_ * block_columns; ++i) {
      *base++ = plane * problem.length * cell_stride + column;
      if (++column == block_columns) column = 0;
    }
  }
}

void Walker::Scatter(Region region, char* cells) const {
  const int64_t cell_bytes = problem_.cell_bytes();
  Walk(region, [&](const Block& block) {
    problem_.apply(cells + block.origin * cell_bytes, block.offsets, block.updates, block.count, block.upcoming);
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
