#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {

Walker::Walker(const Problem& problem, int64_t columns, int64_t cell_stride)
    : problem_(problem),
      cell_stride_(cell_stride),
      distant_cells_(problem.length * columns * problem.cell_bytes() > 2 * kCacheBytes) {
  const bool contiguous = problem.row_stride.indices == columns && problem.row_stride.updates == columns;
  if (!contiguous) {
    rows_ahead_ = CeilDiv(kBlock, columns);
  } else if (columns < kBlock) {
    rows_per_block_ = std::min(problem.rows, kBlock / columns);
    if (problem.dense) planes_per_block_ = std::clamp<int64_t>(kBlock / (problem.rows * columns), 1, problem.planes);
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
    char* origin = cells + block.origin * cell_bytes;
    if (distant_cells_) {
      for (int64_t k = 0; k < block.count; ++k) __builtin_prefetch(origin + block.offsets[k] * cell_bytes, 1);
    }
    problem_.apply(origin, block.offsets, block.updates, block.count);
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
