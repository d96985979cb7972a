// A walker takes a tile's updates to their cells, in order, a block at a time. Each thread has its own.
#pragma once

#include "base/function_ref.h"
#include "core/scratch.h"
#include "ops/indexed/blocks.h"
#include "ops/indexed/decoder.h"
#include "ops/indexed/loops/row_loops.h"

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
  bool prefetch_cells = false;
  int64_t owners = 1;  // how many walkers share the rows of a tile
  Region buffers;
};

// Both functions are false if an index is out of range.
class Walker {
 public:
  // Sets each cell that will get an update to the reduction's identity.
  virtual bool Forget(const Tile& tile, char* cells) = 0;
  // Applies the updates. Unless `counts` is null, it also counts them for each cell, or by rows for each row.
  virtual bool Reduce(const Tile& tile, char* cells, double* counts) = 0;

 protected:
  ~Walker() = default;
};

// For an index for each update.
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
  Updates UpdatesAt(const char* indices, const char* updates, int64_t count) const;
  template <typename Visit>
  bool Decode(const Tile& tile, const Visit& visit);
  bool ReduceColumns(const Tile& tile, char* cells);

  const Job& job_;
  const Problem& p_;
  CellLayout layout_;
  const CellLoops& loops_;
  Buffers& buffers_;
  Blocks blocks_;
  IndexDecoder indices_;
  BlockReader updates_;
};

// For an index for each row of updates.
class RowWalker final : public Walker {
 public:
  struct Buffers {
    IndexDecoder::Buffers indices;
    BlockTable sources;  // where each row of a block has its updates
    // An owner's rows, collected from several blocks.
    BlockTable own_targets;
    BlockTable own_sources;
    // Rows of updates that had gaps, side by side.
    BlockTable packed_rows;
    alignas(kCacheLine) char packed[16 * kKiB];
  };

  RowWalker(const Job& job, const Walk& walk, int slot);

  bool Forget(const Tile& tile, char* cells) override;
  bool Reduce(const Tile& tile, char* cells, double* counts) override;

 private:
  template <typename Visit>
  bool ForEachList(const Tile& tile, char* cells, const Visit& visit);
  bool WorthPacking(const Tile& tile) const;
  void PackAndCombine(const Targets& cells, const Sources& updates, int64_t count, int64_t columns);

  const Job& job_;
  const Problem& p_;
  const Walk& walk_;
  RowLoop combine_;
  Buffers& buffers_;
  Blocks blocks_;
  IndexDecoder indices_;
};

// Sets a block's worth of rows to the reduction's identity.
void ForgetRows(const Accumulator& accumulator, const Targets& cells, int64_t count, int64_t columns);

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
