#include "ops/indexed/blocks.h"

#include <utility>

#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter {

void Blocks::Cut(const Problem& p, const Tile& tile, CellLayout layout, int64_t most) {
  tile_ = tile;
  loops_.Clear();
  tile.ForEachLoop(p, [&](const Loop<kTensors>& loop, int64_t packed_step, Along along) {
    if (along == Along::kColumns && p.by_rows()) return;
    Loop<kTensors> walked = loop;
    walked.step[kData] = 0;
    if (!p.gather) walked.step[kSourceIndices] = 0;
    if (!p.weighted) walked.step[kWeights] = 0;
    if (layout == CellLayout::kPacked) walked.step[kY] = packed_step;
    if (along == Along::kRows) {
      walked.size = tile.rows;
      row_step_ = std::exchange(walked.step[kY], 0);
    }
    loops_.AddInnermost(walked);
  });

  // Indices with gaps between them must be copied, so a block spans a gap only if it would otherwise be very short.
  constexpr int64_t kShortBlock = 32;
  level_ = loops_.depth() - 1;
  step_size_ = 1;
  for (int64_t size = cut().size; level_ > 0 && size <= most / 2; size *= loops_[--level_].size) {
    const int64_t next_step = loops_[level_ - 1].step[kIndices];
    if (size >= kShortBlock && !p.by_rows() && next_step != size && next_step != 0) break;
    step_size_ = size;
  }
  block_steps_ = std::min(cut().size, most / step_size_);
}

BlockShape Blocks::ShapeIn(Tensor tensor) const {
  BlockShape shape;
  for (int level = level_; level < loops_.depth(); ++level) {
    shape.loops.AddInnermost({level == level_ ? block_steps_ : loops_[level].size, {{loops_[level].step[tensor]}}});
  }
  // Blocks follow each other along the loop that is cut. If that soon ends at a gap, prefetch along the next loop.
  constexpr int64_t kAhead = kReadAhead / sizeof(int64_t);
  const int64_t size = cut().size * step_size_;
  const bool goes_on =
      level_ == 0 || size > 4 * kAhead || loops_[level_ - 1].step[tensor] == cut().size * StepIn(tensor);
  shape.ahead =
      goes_on ? StepIn(tensor) * CeilDiv(kAhead, step_size_) : loops_[level_ - 1].step[tensor] * CeilDiv(kAhead, size);
  return shape;
}

}  // namespace aicpu::lib_impl::scatter
