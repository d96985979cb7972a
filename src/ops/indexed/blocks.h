// Cuts a tile's updates into blocks, which are short enough for a buffer and long enough to repay a call. A block takes
// the tile's inner loops whole, however many and short they are, and some steps of the next. So all blocks have one
// shape, but for the last of a run, which has fewer steps.
#pragma once

#include "ops/indexed/block_reader.h"
#include "ops/indexed/tile.h"

namespace aicpu::lib_impl::scatter {

// Where a tile's cells lie: as in y, or side by side in a buffer.
enum class CellLayout { kAsInY, kPacked };

// Here the tensor kY stands for the tile's cells, and offsets in it leave out the row, which comes from the index.
class Blocks {
 public:
  // Cuts the tile into blocks of at most so many indices. A problem by rows has one for each row of updates.
  void Cut(const Problem& p, const Tile& tile, CellLayout layout, int64_t most);

  // Most tiles are like the one before, and need not be cut again.
  bool AreCutFor(const Tile& tile) const { return tile.HasSizeOf(tile_); }

  BlockShape ShapeIn(Tensor tensor) const;
  // The step in the cells from one row to the next.
  int64_t row_step() const { return row_step_; }
  // Whether a block is a run of a single loop, and that loop's step.
  bool are_runs() const { return step_size_ == 1; }
  int64_t StepIn(Tensor tensor) const { return cut().step[tensor]; }

  // Whether holds(at, count) is true for each block, in order. A caller that needs no buffer can take `whole_runs` of
  // blocks as one.
  template <typename Predicate>
  [[gnu::always_inline]] bool All(const Predicate& holds, bool whole_runs = false) const {
    const Loop<kTensors> inner = cut();
    const int64_t steps = whole_runs ? inner.size : block_steps_;
    const Loop<kTensors> outer = level_ > 0 ? loops_[level_ - 1] : Loop<kTensors>{1, {}};
    const int64_t slab = outer.size * inner.size * step_size_;
    for (int64_t position = 0, size = loops_.size(); position < size; position += slab) {
      Steps start = position == 0 ? Steps{} : loops_.At(position);
      for (int64_t run = 0; run < outer.size; ++run, start = start.Moved(outer.step, 1)) {
        for (int64_t first = 0; first < inner.size; first += steps) {
          const int64_t count = std::min(steps, inner.size - first) * step_size_;
          if (!holds(start.Moved(inner.step, first), count)) return false;
        }
      }
    }
    return true;
  }

 private:
  const Loop<kTensors>& cut() const { return loops_[level_]; }

  Tile tile_ = {};
  LoopNest<kTensors> loops_;
  int64_t row_step_ = 0;
  int level_ = 0;            // of the loop that is cut
  int64_t block_steps_ = 0;  // how many of its steps a block takes
  int64_t step_size_ = 0;    // how many indices one of those has
};

}  // namespace aicpu::lib_impl::scatter
