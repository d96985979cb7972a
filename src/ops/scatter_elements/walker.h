// Walks a tile's updates in order, a block at a time. A block's indices and updates are loaded into small buffers,
// unless they already lie side by side in the dtype that the loops take.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/loops.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {

enum Dim { kPlane, kRow, kColumn, kDims };
using Box = std::array<int64_t, kDims>;  // a size or a step for each

// The steps of a tensor within a tile.
inline Box StepsOf(const Problem& p, Tensor tensor) {
  return {p.planes.innermost().step[tensor], p.rows.step[tensor], p.columns.step[tensor]};
}

inline Box DenseSteps(const Box& size) { return {size[kRow] * size[kColumn], size[kColumn], 1}; }

void MoveBox(const Mover& mover, const Box& size, void* to, const Box& to_steps, const void* from,
             const Box& from_steps);

struct Tile {
  Steps corner;
  Box size;  // of its indices
  int64_t owner = 0;
};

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

class Walker {
 public:
  // Long enough to hide the calls, and short enough that reading ahead overlaps with the work on it.
  static constexpr int64_t kBlock = 256;
  // Rows are fetched ahead within a block only.
  static constexpr int64_t kRowBlock = 512;
  static constexpr int64_t kLeastBlock = 32;  // a shorter one does not repay its calls
  static constexpr int64_t BufferBytes(int64_t block) { return 6 * RoundUp(block * 8, kCacheLine); }

  Walker(const Job& job, int slot);

  // These are false if an index is out of range. `steps` are those of the tile's cells. A pass must outlive the walker.
  bool Scatter(const Tile& tile, const Pass& pass, char* cells, const Box& steps);
  bool Walk(const Tile& tile, const Pass& pass, const Box& steps, FunctionRef<const Block&> visit);

 private:
  // How the blocks of the indices, or of the updates, are read.
  struct Reader {
    const char* At(const Box& at) const {
      return corner + (at[0] * steps[0] + at[1] * steps[1] + at[2] * steps[2]) * width;
    }
    const char* Read(const char* first, const Box& size);

    char* buffer;
    const Mover* load = nullptr;  // null if they are read where they are
    const char* corner = nullptr;
    Box steps = {};
    int64_t width = 0;
    int64_t ahead = 0;       // bytes from a block to the one that is fetched meanwhile
    int64_t fetch_step = 0;  // bytes from one element of a block to the next
    // What the buffer holds. The blocks of an expanded tensor are all the same, and are loaded once.
    const char* loaded = nullptr;
    Box loaded_size = {};
  };

  void Prepare(const Tile& tile, const Box& extent, const Pass& pass, const Box& cell_steps);
  void CutIntoBlocks(const Box& extent, const Pass& pass, const Box& cell_steps);
  void Aim(Reader& reader, const Mover& load, bool converts) const;
  void Tabulate(const Box& steps, int64_t* table) const;
  template <typename Visit>
  bool ForEachBlock(const Visit& visit);
  Indices ReadIndices(const Box& at, const Box& size);
  Block ReadBlock(const Box& at, const Box& size);
  template <typename Visit>
  bool Decode(const Block& raw, int64_t first, const Visit& visit);
  bool ScatterRows(const Tile& tile, const Pass& pass, char* cells, const Box& steps);

  const Job& job_;
  const Mover widen_indices_;
  // What the blocks were last cut for. Most tiles are like the one before.
  const Pass* pass_ = nullptr;
  Box extent_ = {};
  Box cell_steps_ = {};
  Box shape_ = {};  // of a whole block
  bool one_column_ = false;
  Reader indices_;
  Reader updates_;
  int64_t* offsets_;
  int64_t* bases_;    // where each index of a block has its plane and column
  int64_t* sources_;  // where each has its row of updates
};

}  // namespace aicpu::lib_impl::scatter_elements
