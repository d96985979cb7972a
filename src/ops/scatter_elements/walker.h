// Walks a tile's updates in order, a block at a time, and turns each block's indices into offsets of cells.
#pragma once

#include <cstdint>

#include "base/arithmetic.h"
#include "base/function_ref.h"
#include "ops/scatter_elements/layout.h"

namespace aicpu::lib_impl::scatter_elements {

// Update k belongs in cell origin + offsets[k], counted from the tile's first cell.
struct Block {
  int64_t origin;
  const int64_t* offsets;
  const char* updates;  // as wide as the cells
  int64_t count;
  Upcoming upcoming;
};

class Walker {
 public:
  // For tiles whose rows of cells are `pitch` apart.
  Walker(const Problem& problem, const Tiling& tiling, int64_t pitch);

  void Walk(const Tile& tile, FunctionRef<const Block&> visit) const;

  // Applies the tile's updates. `cells` is its first cell.
  void Scatter(const Tile& tile, char* cells) const;

 private:
  // Long enough to hide the calls, and short enough that reading ahead overlaps with the work on it.
  static constexpr int64_t kBlock = 256;

  struct Loop {
    int64_t size;
    Offsets step;
  };

  void Tabulate(const Loop& loop);
  template <typename Visit>
  void ForEachRun(const Tile& tile, const Visit& visit) const;
  template <typename Visit>
  void ForEachBlock(Offsets at, int64_t steps, const Visit& visit) const;

  const Problem& problem_;
  int64_t pitch_;
  const ApplyLoops& apply_;

  // Outermost first. The innermost is a run of contiguous indices, and a block is some steps of it.
  Loop loops_[kMaxRank + 2];
  int depth_ = 0;
  int cut_ = 0;  // the loop whose size varies from tile to tile
  int64_t block_steps_;
  Offsets ahead_;  // from one block to the one that is fetched meanwhile
  // The shorter loops inside are unrolled into tables: where each index of a block has its column and its update.
  int64_t tabulated_ = 1;
  bool gather_ = false;  // the updates are not side by side
  alignas(kCacheLine) int64_t columns_[kBlock];
  int64_t sources_[kBlock];
};

}  // namespace aicpu::lib_impl::scatter_elements
