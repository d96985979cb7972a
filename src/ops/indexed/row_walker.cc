#include "ops/indexed/owners.h"
#include "ops/indexed/walker.h"

namespace aicpu::lib_impl::scatter {

RowWalker::RowWalker(const Job& job, const Walk& walk, int slot)
    : job_(job),
      p_(job.p),
      walk_(walk),
      buffers_(*job.scratch.At<Buffers>(walk.buffers, slot)),
      indices_(p_.index_type, p_.range, job.machine, buffers_.indices),
      combiner_(p_, job.machine, buffers_.combiner) {
  if (p_.gather)
    source_indices_.emplace(job.scatter[kSourceIndices].dtype, p_.gather->range, job.machine, buffers_.source_indices);
}

void RowWalker::Aim(const Tile& tile) {
  if (tile.length < p_.length) indices_.Narrow(tile.first_row, tile.length);
  if (blocks_.AreCutFor(tile)) return;
  blocks_.Cut(p_, tile, walk_.layout, kLongestBlock);
  indices_.Aim(blocks_.ShapeIn(kIndices), blocks_.ShapeIn(kY), blocks_.row_step());
  // Where a row of updates lies is a table either way. A gather fills it from its second index.
  if (p_.gather) {
    source_indices_->Aim(blocks_.ShapeIn(kSourceIndices), blocks_.ShapeIn(kUpdates), p_.gather->row_step);
  } else {
    blocks_.ShapeIn(kUpdates).Tabulate(buffers_.sources);
  }
  if (p_.weighted) blocks_.ShapeIn(kWeights).Tabulate(buffers_.weights);
}

// Calls visit(list) for each block of the tile. Unless `with_updates`, the lists have only their cells.
template <typename Visit>
bool RowWalker::ForEachBlock(const Tile& tile, char* cells, bool with_updates, const Visit& visit) {
  Aim(tile);
  RowList list = {};
  list.cells.step = walk_.layout == CellLayout::kPacked ? 1 : p_.columns.step[kY];
  list.updates = {nullptr, buffers_.sources.data(), p_.columns.step[kUpdates]};
  list.weights = {{nullptr, buffers_.weights.data(), p_.weight_step}, p_.weight_run, tile.first_column};
  list.columns = tile.columns;
  return blocks_.All([&](const Steps& in_tile, int64_t count) {
    const Steps at = tile.corner.Moved(in_tile, 1);
    list.count = count;
    list.cells.origin = cells + in_tile[kY] * p_.accumulator.cell_bytes;
    list.cells.offsets = indices_.Decode(job_.At(kIndices, at), count);
    list.updates.origin = job_.At(kUpdates, at);
    if (p_.gather && with_updates) list.updates.offsets = source_indices_->Decode(job_.At(kSourceIndices, at), count);
    if (p_.weighted) list.weights.origin = job_.At(kWeights, at);
    if (list.cells.offsets == nullptr || list.updates.offsets == nullptr) return false;
    visit(list);
    return true;
  });
}

// The same for the rows of the tile's owner. It collects them from several blocks, as each call of a row loop starts by
// waiting for memory.
template <typename Visit>
bool RowWalker::ForEachList(const Tile& tile, char* cells, bool with_updates, const Visit& visit) {
  if (walk_.owners == 1) return ForEachBlock(tile, cells, with_updates, visit);
  const Owner owner(p_, tile.part, walk_.owners);
  RowList own = {};
  const bool in_range = ForEachBlock(tile, cells, with_updates, [&](const RowList& block) {
    if (own.count == 0) own = {block.cells, block.updates, block.weights, 0, block.columns};
    const int64_t first_cell = (block.cells.origin - cells) >> CeilLog2(p_.accumulator.cell_bytes);
    uint16_t positions[kLongestBlock];
    const int64_t count = owner.FindRows(first_cell, block.cells.offsets, block.count, positions);
    if (own.count + count > kLongestBlock)
      visit(std::exchange(own, {block.cells, block.updates, block.weights, 0, block.columns}));

    // The offsets of a list count from the origins of its first block.
    const auto append = [&](auto& list, const auto& rows, int64_t width, BlockTable& table) {
      const int64_t moved = (rows.origin - list.origin) >> CeilLog2(width);
      const int64_t* const offsets = rows.offsets;
      int64_t* const end = table.data() + own.count;
      for (int64_t k = 0; k < count; ++k) end[k] = moved + offsets[positions[k]];
      list.offsets = table.data();
    };
    append(own.cells, block.cells, p_.accumulator.cell_bytes, buffers_.own_cells);
    if (with_updates) append(own.updates, block.updates, p_.width, buffers_.own_updates);
    if (with_updates && p_.weighted) append(own.weights, block.weights, p_.width, buffers_.own_weights);
    own.count += count;
  });
  if (own.count > 0) visit(own);
  return in_range;
}

bool RowWalker::Forget(const Tile& tile, char* cells) {
  return ForEachList(tile, cells, /*with_updates=*/false,
                     [&](const RowList& list) { combiner_.Forget(list.cells, list.count, list.columns); });
}

bool RowWalker::Reduce(const Tile& tile, char* cells, double* counts) {
  return ForEachList(tile, cells, /*with_updates=*/true, [&](const RowList& list) {
    const bool evenly_spaced = !p_.gather && walk_.owners == 1 && blocks_.are_runs();
    combiner_.Combine(list, evenly_spaced ? std::optional(blocks_.StepIn(kUpdates)) : std::nullopt);
    if (counts == nullptr) return;
    const int64_t origin = (list.cells.origin - cells) / p_.accumulator.cell_bytes;
    for (int64_t k = 0; k < list.count; ++k) counts[(origin + list.cells.offsets[k]) / tile.columns] += 1;
  });
}

}  // namespace aicpu::lib_impl::scatter
