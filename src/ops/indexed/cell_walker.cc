#include "ops/indexed/walker.h"

namespace aicpu::lib_impl::scatter {
namespace {

// Long enough to hide the calls, and short enough that reading ahead overlaps with the work on it.
constexpr int64_t kBlock = kLongestBlock / 2;

}  // namespace

CellWalker::CellWalker(const Job& job, const Walk& walk, int slot)
    : job_(job),
      p_(job.p),
      walk_(walk),
      loops_(CellLoopsFor(p_.dtype, p_.reduction, walk.prefetch_cells)),
      buffers_(*job.scratch.At<Buffers>(walk.buffers, slot)),
      indices_(p_.index_type, p_.range, job.machine, buffers_.indices),
      updates_(p_.width, job.machine, buffers_.updates) {}

// Whether the column loops can take blocks that lie so in the cells, and are quicker than decoding them.
bool CellWalker::TakesColumns(const Tile& tile, const LoopNest<1>& block) const {
  const bool down_dense_columns = block.innermost().step[0] == 0 && blocks_.row_step() == 1;
  if (!down_dense_columns || tile.length < p_.length || p_.many_negative) return false;
  if (blocks_.are_runs()) return true;
  // Indices that all the columns share are decoded only once, and only decoded cells can be prefetched one by one.
  constexpr int64_t kLeastRows = 4;
  const bool prefetches_cells = walk_.prefetch_cells && p_.reduction == Reduction::kNone;
  return block.depth() == 2 && tile.rows >= kLeastRows && blocks_.StepIn(kIndices) != 0 && !prefetches_cells;
}

void CellWalker::Aim(const Tile& tile) {
  if (walk_.planes_ahead > 0) {
    const Steps ahead = Steps{}.Moved(p_.planes.innermost().step, walk_.planes_ahead);
    const auto later = [&](Tensor tensor) {
      return AddressOf(job_.At(tensor, tile.corner)) + ahead[tensor] * p_.width;
    };
    later_cells_ = {later(kY), later(walk_.old_values), BytesPerUpdate(p_)};
  }
  if (tile.length < p_.length) indices_.Narrow(tile.first_row, tile.length);
  if (blocks_.AreCutFor(tile)) return;
  blocks_.Cut(p_, tile, walk_.layout, kBlock);
  const BlockShape in_cells = blocks_.ShapeIn(kY);
  in_columns_ = TakesColumns(tile, in_cells.loops);
  column_step_ = in_cells.loops[0].step[0];
  indices_.Aim(blocks_.ShapeIn(kIndices), in_cells, blocks_.row_step());
  updates_.Aim(blocks_.ShapeIn(kUpdates),
               p_.accumulator.halves ? std::optional(Mover::Widening(p_.dtype)) : std::nullopt);
}

[[gnu::always_inline]] inline Updates CellWalker::NextUpdates(const char* indices, const char* updates, int64_t count) {
  const Updates block = {updates, count, indices_.reader().After(indices), updates_.After(updates), later_cells_};
  later_cells_ = later_cells_.After(count);
  // The loops prefetch from the start of each batch of updates, which misses the last line of a short block.
  block.Prefetch(count - 1);
  return block;
}

// Calls visit(origin, offsets, updates) for each block. The updates have not been read yet.
template <typename Visit>
bool CellWalker::Decode(const Tile& tile, const Visit& visit) {
  const char* const first_index = job_.At(kIndices, tile.corner);
  const char* const first_update = job_.At(kUpdates, tile.corner);
  return blocks_.All([&](const Steps& at, int64_t count) {
    const char* const indices = first_index + at[kIndices] * p_.index_width;
    const Updates updates = NextUpdates(indices, first_update + at[kUpdates] * p_.width, count);
    const int64_t* const offsets = indices_.Decode(indices, count);
    if (offsets != nullptr) visit(at[kY], offsets, updates);
    return offsets != nullptr;
  });
}

bool CellWalker::ForEachBlock(const Tile& tile, FunctionRef<int64_t, const int64_t*, const Updates&> visit) {
  Aim(tile);
  return Decode(tile, [&](int64_t origin, const int64_t* offsets, Updates updates) {
    updates.values = updates_.Read(updates.values, updates.count);
    visit(origin, offsets, updates);
  });
}

bool CellWalker::Forget(const Tile& tile, char* cells) {
  Aim(tile);
  const Accumulator& accumulator = p_.accumulator;
  return Decode(tile, [&](int64_t origin, const int64_t* offsets, const Updates& updates) {
    FillCells(cells + origin * accumulator.cell_bytes, accumulator.cell_bytes, offsets, updates.count,
              accumulator.identity);
  });
}

bool CellWalker::Reduce(const Tile& tile, char* cells, double* counts) {
  Aim(tile);
  if (in_columns_ && counts == nullptr) return ReduceColumns(tile, cells);
  return Decode(tile, [&](int64_t origin, const int64_t* offsets, Updates updates) {
    updates.values = updates_.Read(updates.values, updates.count);
    loops_.apply(cells + origin * p_.accumulator.cell_bytes, offsets, updates);
    if (counts == nullptr) return;
    for (int64_t k = 0; k < updates.count; ++k) counts[origin + offsets[k]] += 1;
  });
}

// Down a dense column an index is an offset already.
bool CellWalker::ReduceColumns(const Tile& tile, char* cells) {
  const char* const first_index = job_.At(kIndices, tile.corner);
  const char* const first_update = job_.At(kUpdates, tile.corner);
  const bool needs_buffers = updates_.uses_buffer() || indices_.reader().uses_buffer();
  return blocks_.All(
      [&](const Steps& at, int64_t count) {
        const char* const raw_indices = first_index + at[kIndices] * p_.index_width;
        Updates updates = NextUpdates(raw_indices, first_update + at[kUpdates] * p_.width, count);
        updates.values = updates_.Read(updates.values, count);
        const Indices indices = indices_.Read(raw_indices, count);
        const ColumnLoops& loops = indices.width() == 4 ? loops_.columns_of_int32 : loops_.columns_of_int64;
        char* const first_cell = cells + at[kY] * p_.accumulator.cell_bytes;
        if (blocks_.are_runs()) return loops.one(first_cell, indices.data(), p_.range, updates);
        return loops.several(first_cell, indices.data(), p_.range, updates, tile.rows, column_step_);
      },
      /*whole_runs=*/!needs_buffers);
}

}  // namespace aicpu::lib_impl::scatter
