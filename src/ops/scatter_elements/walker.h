// Walks a tile's updates in order, a block at a time. A block takes the tile's inner loops whole, however many and
// short they are, and some steps of the next.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/block_reader.h"
#include "ops/scatter_elements/job.h"
#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {

// One sweep of a tile's indices. Forgetting the cells' old values and counting their updates are scatters too, whose
// updates are one constant.
struct Pass {
  static Pass Reduce(const Job& job);
  static Pass Constant(const Job& job, DataType dtype, Reduction reduction, const void* update);

  const Loops& loops;
  RowLoop combine_rows;
  int64_t cell_bytes;
  Mover load;
  const void* constant;  // null for the op's own updates
};

// Once the indices are decoded, update k belongs in cell origin + offsets[k], counted from the tile's first cell.
struct Block {
  int64_t origin;
  Indices indices;
  const int64_t* offsets;
  const char* updates;  // as wide as the cells
  int64_t count;
  Upcoming upcoming;
};

// Where a tile's cells lie: as in y, or in a buffer of their own.
enum class Cells { kInY, kPacked };

class Walker {
 public:
  // Long enough to hide the calls, and short enough that reading ahead overlaps with the work on it.
  static constexpr int64_t kBlock = 256;
  // Rows are prefetched ahead within a block only.
  static constexpr int64_t kRowBlock = 512;
  static constexpr int64_t kLeastBlock = 32;  // a shorter one does not repay its calls
  static constexpr int64_t BufferBytes(int64_t block) { return 7 * RoundUp(block * 8, kCacheLine); }
  static constexpr int64_t BlockWithin(int64_t bytes) { return bytes / BufferBytes(1) * (kCacheLine / 8); }

  Walker(const Job& job, int slot, Cells layout);

  // These are false if an index is out of range. A pass must outlive the walker.
  bool Scatter(const Tile& tile, const Pass& pass, char* cells);
  bool Walk(const Tile& tile, const Pass& pass, FunctionRef<const Block&> visit);

 private:
  enum Place { kOfIndices, kOfUpdates, kOfCells, kPlaces };
  using Places = Offsets<kPlaces>;

  int64_t* Buffer(int number) const { return buffers_ + number * RoundUp(job_.plan.block, kCacheLine / 8); }
  void CutIntoBlocks(const Tile& tile, const Pass& pass);
  template <typename Visit>
  bool ForEachBlock(const Tile& tile, const Pass& pass, const Visit& visit);
  Indices ReadIndices(const char* first, int64_t count);
  Upcoming UpcomingOf(const char* indices, const char* updates, int64_t count) const;
  Block ReadBlock(const char* indices, const char* updates, int64_t origin, int64_t count);
  int64_t TryColumn(char* cells, const char* raw_indices, const char* updates, int64_t count);
  template <typename Visit>
  bool Decode(const Block& raw, int64_t first, const Visit& visit);
  void PackAndCombine(const Pass& pass, const Rows& rows);
  bool ScatterRows(const Tile& tile, const Pass& pass, char* cells);

  const Job& job_;
  const Cells layout_;
  const Mover widen_indices_;
  int64_t* const buffers_;
  char* const packed_;
  int64_t* const offsets_ = Buffer(0);
  int64_t* const bases_ = Buffer(1);    // where each index of a block has its plane and column
  int64_t* const sources_ = Buffer(2);  // where each has its update, or its row of them
  BlockReader indices_{reinterpret_cast<char*>(Buffer(3)), Buffer(4), offsets_};
  BlockReader updates_{reinterpret_cast<char*>(Buffer(5)), sources_, offsets_};  // two long, for the widest cells

  // What the blocks were last cut for. Most tiles are like the one before.
  const Pass* pass_ = nullptr;
  Tile tile_ = {};
  int64_t row_step_ = 0;     // in the cells
  LoopNest<kPlaces> outer_;  // the loops outside the blocks
  Loop<kPlaces> cut_ = {};   // the one of which a block takes some steps
  int64_t block_steps_ = 0;
  int64_t step_size_ = 0;  // how many indices one of those has
  bool one_column_ = false;
  bool packs_ = false;  // a block's rows of updates, into the buffer
};

}  // namespace aicpu::lib_impl::scatter_elements
