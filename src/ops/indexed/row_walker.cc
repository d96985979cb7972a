#include "ops/indexed/owners.h"
#include "ops/indexed/walker.h"

namespace aicpu::lib_impl::scatter {
namespace {

// How far apart a block's rows of updates lie, if they are evenly spaced.
std::optional<int64_t> EvenStep(const Problem& p, const Blocks& blocks) {
  return !p.gather && blocks.are_runs() ? std::optional(blocks.StepIn(kUpdates)) : std::nullopt;
}

// Whether a block's updates are evenly spaced, and its indices are dense int64 that each pick a row with nothing added.
bool HasPlainIndices(const Problem& p, const Blocks& blocks) {
  return EvenStep(p, blocks) && p.index_type == DT_INT64 && blocks.StepIn(kIndices) == 1 && blocks.StepIn(kY) == 0;
}

}  // namespace

RowWalker::RowWalker(const Job& job, const Walk& walk, int slot)
    : job_(job),
      p_(job.p),
      walk_(walk),
      buffers_(*job.scratch.At<Buffers>(walk.buffers, slot)),
      indices_(p_.index_type, p_.range, job.machine, buffers_.indices),
      combiner_(p_, job.machine, buffers_.combiner) {
  if (p_.gather) source_indices_.emplace(p_.gather->index_type, p_.gather->range, job.machine, buffers_.source_indices);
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

// Calls visit(list) for each block of the tile. Unless `with_updates`, the lists have only their cells. With them, the
// caller must be reducing: where a sum needs no decoding, this function adds the rows itself and leaves them out.
template <typename Visit>
bool RowWalker::ForEachBlock(const Tile& tile, char* cells, bool with_updates, const Visit& visit) {
  Aim(tile);
  RowList list = {};
  list.cells.step = walk_.layout == CellLayout::kPacked ? 1 : p_.columns.step[kY];
  list.updates = {nullptr, buffers_.sources.data(), p_.columns.step[kUpdates]};
  list.weights = {{nullptr, buffers_.weights.data(), p_.weight_step}, p_.weight_run, tile.first_column};
  list.columns = tile.columns;
  bool undecoded = with_updates && walk_.owners == 1 && HasPlainIndices(p_, blocks_) && combiner_.CanSum(list);
  return blocks_.All([&](const Steps& in_tile, int64_t count) {
    Steps at = tile.corner.Moved(in_tile, 1);
    list.count = count;
    list.cells.origin = cells + in_tile[kY] * p_.accumulator.cell_bytes;
    list.updates.origin = job_.At(kUpdates, at);
    if (p_.weighted) list.weights.origin = job_.At(kWeights, at);
    if (undecoded) {
      const PickedRows targets{list.cells.origin, reinterpret_cast<const int64_t*>(job_.At(kIndices, at)),
                               blocks_.row_step(), static_cast<uint64_t>(tile.length - 1), tile.first_row};
      const int64_t added = combiner_.Sum(list, targets, blocks_.StepIn(kUpdates));
      if (added == count) return true;
      undecoded = false;  // what stopped it, such as a negative index, seldom comes alone
      at[kIndices] += added;
      list.updates.origin += added * blocks_.StepIn(kUpdates) * p_.width;
      list.count -= added;
    }
    list.later_indices = indices_.reader().After(job_.At(kIndices, at));
    list.cells.offsets = indices_.Decode(job_.At(kIndices, at), list.count);
    if (p_.gather && with_updates)
      list.updates.offsets = source_indices_->Decode(job_.At(kSourceIndices, at), list.count);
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
    if (own.columns == 0) {
      own = block;
      own.count = 0;
      own.cells = {cells, buffers_.own_cells.data(), block.cells.step};
      own.updates.offsets = buffers_.own_updates.data();
      own.weights.offsets = buffers_.own_weights.data();
    }
    // A block is taken in pieces, so that the list is nearly full before it has no room for another.
    constexpr int64_t kPiece = kLongestBlock / 4;
    for (int64_t first = 0; first < block.count; first += kPiece) {
      const int64_t count = std::min(kPiece, block.count - first);
      if (own.count + count > kLongestBlock) {
        visit(own);
        own.count = 0;
      }
      const auto kept = [&](const auto& all, const auto& list, int64_t width, BlockTable& table) {
        return Owner::Kept{all.offsets + first, (all.origin - list.origin) >> CeilLog2(width),
                           table.data() + own.count};
      };
      const Owner::Kept targets = kept(block.cells, own.cells, p_.accumulator.cell_bytes, buffers_.own_cells);
      const Owner::Kept sources =
          with_updates ? kept(block.updates, own.updates, p_.width, buffers_.own_updates) : targets;
      const Upcoming later{block.later_indices.address + first * block.later_indices.pitch, block.later_indices.pitch};
      if (with_updates && p_.weighted)
        owner.KeepRows(targets, kept(block.weights, own.weights, p_.width, buffers_.own_weights), count, later);
      own.count += owner.KeepRows(targets, sources, count, later);
    }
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
    combiner_.Combine(list, walk_.owners == 1 ? EvenStep(p_, blocks_) : std::nullopt);
    if (counts == nullptr) return;
    const int64_t origin = (list.cells.origin - cells) / p_.accumulator.cell_bytes;
    for (int64_t k = 0; k < list.count; ++k) counts[(origin + list.cells.offsets[k]) / tile.columns] += 1;
  });
}

}  // namespace aicpu::lib_impl::scatter
