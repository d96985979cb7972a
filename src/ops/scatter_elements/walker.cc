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
  const Problem& p = problem_;
  const int64_t cell_bytes = p.cell_bytes();
  const auto apply_block = [&](const Block& block) {
    p.apply(cells + block.origin * cell_bytes, block.offsets, block.updates, block.count, block.upcoming);
  };
  // Down a single column, an int64 index that is not negative needs no decoding.
  if (p.columns > 1 || p.rows < kBlock || p.indices.dtype != DT_INT64 || p.widened) return Walk(region, apply_block);
  const TryApplyLoop try_apply = TryApplyLoopFor(p.data.dtype, p.reduction);
  for (int64_t plane = region.first_plane; plane < region.first_plane + region.planes;
       ++plane, cells += p.plane_bytes()) {
    const int64_t first = plane * p.rows + region.first_row;
    const int64_t done = try_apply(cells, p.indices.as<int64_t>() + first, p.updates.as<char>() + first * cell_bytes,
                                   region.rows, p.length);
    Walk({plane, 1, region.first_row + done, region.rows - done, 0, 1}, apply_block);
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
