// A walker takes a tile's updates to their cells, in order, a block at a time. Each thread has its own.
#pragma once

#include "base/function_ref.h"
#include "core/scratch.h"
#include "ops/indexed/blocks.h"
#include "ops/indexed/decoder.h"
#include "ops/indexed/row_combiner.h"

namespace aicpu::lib_impl::scatter {

// What a strategy runs on.
struct Job {
  char* At(Tensor tensor, const Steps& at) const {
    return scatter[tensor].as<char>() + at[tensor] * scatter[tensor].width;
  }

  const Scatter& scatter;
  const Problem& p;
  const Machine& machine;
  const Scratch& scratch;
};

// The part of a plan that its walkers follow.
struct Walk {
  // Makes room for the buffers of so many walkers.
  void Reserve(const Problem& p, int threads, ScratchLayout& scratch);

  CellLayout layout = CellLayout::kAsInY;
  bool prefetch_cells = false;  // each one, shortly before it is overwritten
  // While it updates a plane, a CellWalker prefetches the whole plane that comes so many later; 0 for none.
  int64_t planes_ahead = 0;
  Tensor old_values = kY;  // where that plane will be copied from
  int64_t owners = 1;      // how many walkers share the rows of a tile
  Region buffers;
};

// How many bytes of y there are for each update, to the nearest byte.
inline int64_t BytesPerUpdate(const Problem& p) { return (p.length * p.width + p.rows.size / 2) / p.rows.size; }
inline bool UpdatesNearlyAllLines(const Problem& p) { return BytesPerUpdate(p) <= kCacheLine / 2; }

// What a strategy asks of either kind of walker. Forget and Reduce are false if an index is out of range.
class Walker {
 public:
  // Sets each cell that will get an update to the reduction's identity.
  virtual bool Forget(const Tile& tile, char* cells) = 0;
  // Applies the updates. Unless `counts` is null, it also counts them for each cell, or by rows for each row.
  virtual bool Reduce(const Tile& tile, char* cells, double* counts) = 0;

 protected:
  ~Walker() = default;
};

// Walks a problem that has an index for each update.
class CellWalker final : public Walker {
 public:
  struct Buffers {
    IndexDecoder::Buffers indices;
    BlockReader::Buffers updates;
  };

  CellWalker(const Job& job, const Walk& walk, int slot);

  bool Forget(const Tile& tile, char* cells) override;
  bool Reduce(const Tile& tile, char* cells, double* counts) override;
  // Calls visit(origin, offsets, updates) for each block, whose update k belongs in the cell origin + offsets[k].
  bool ForEachBlock(const Tile& tile, FunctionRef<int64_t, const int64_t*, const Updates&> visit);

 private:
  void Aim(const Tile& tile);
  bool TakesColumns(const Tile& tile, const LoopNest<1>& block) const;
  Updates NextUpdates(const char* indices, const char* updates, int64_t count);
  template <typename Visit>
  bool Decode(const Tile& tile, const Visit& visit);
  bool ReduceColumns(const Tile& tile, char* cells);

  const Job& job_;
  const Problem& p_;
  const Walk& walk_;
  const CellLoops& loops_;
  Buffers& buffers_;
  Blocks blocks_;
  IndexDecoder indices_;
  BlockReader updates_;
  UpcomingCells later_cells_;
  // Whether blocks go to the column loops with no decoding, and how far apart their columns lie in the cells.
  bool in_columns_ = false;
  int64_t column_step_ = 0;
};

// Walks a problem that has one index for each row of updates.
class RowWalker final : public Walker {
 public:
  struct Buffers {
    IndexDecoder::Buffers indices;
    IndexDecoder::Buffers source_indices;
    // Where each row of a block has its updates, unless they are gathered, and its weights.
    BlockTable sources;
    BlockTable weights;
    // An owner's rows, collected from several blocks.
    BlockTable own_cells;
    BlockTable own_updates;
    BlockTable own_weights;
    RowCombiner::Buffers combiner;
  };

  RowWalker(const Job& job, const Walk& walk, int slot);

  bool Forget(const Tile& tile, char* cells) override;
  bool Reduce(const Tile& tile, char* cells, double* counts) override;

 private:
  void Aim(const Tile& tile);
  template <typename Visit>
  bool ForEachBlock(const Tile& tile, char* cells, bool with_updates, const Visit& visit);
  template <typename Visit>
  bool ForEachList(const Tile& tile, char* cells, bool with_updates, const Visit& visit);

  const Job& job_;
  const Problem& p_;
  const Walk& walk_;
  Buffers& buffers_;
  Blocks blocks_;
  IndexDecoder indices_;
  std::optional<IndexDecoder> source_indices_;
  RowCombiner combiner_;
};

inline void Walk::Reserve(const Problem& p, int threads, ScratchLayout& scratch) {
  buffers = scratch.Add(p.by_rows() ? sizeof(RowWalker::Buffers) : sizeof(CellWalker::Buffers), threads);
}

// Returns use(walker), with the kind of walker that suits the job.
template <typename Use>
bool WithWalker(const Job& job, const Walk& walk, int slot, const Use& use) {
  if (job.p.by_rows()) {
    RowWalker walker(job, walk, slot);
    return use(static_cast<Walker&>(walker));
  }
  CellWalker walker(job, walk, slot);
  return use(static_cast<Walker&>(walker));
}

}  // namespace aicpu::lib_impl::scatter
