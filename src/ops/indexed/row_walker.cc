#include <utility>

#include "ops/indexed/owners.h"
#include "ops/indexed/walker.h"
#include "simd/transpose.h"

namespace aicpu::lib_impl::scatter {

void ForgetRows(const Accumulator& accumulator, const Targets& cells, int64_t count, int64_t columns) {
  static constexpr BlockTable kZeros = {};
  const Sources identity{static_cast<const char*>(accumulator.identity), kZeros.data(), /*step=*/0};
  CopyingRowLoop(accumulator.cell_bytes)(cells, identity, count, columns);
}

RowWalker::RowWalker(const Job& job, const Walk& walk, int slot)
    : job_(job),
      p_(job.p),
      walk_(walk),
      combine_(RowLoopFor(p_.dtype, p_.reduction)),
      buffers_(*job.scratch.At<Buffers>(walk.buffers, slot)),
      indices_(p_.index_type, p_.range, job.machine, buffers_.indices) {}

// Calls visit(targets, sources, count) for lists of rows, which together are the tile's, or its owner's share of them.
template <typename Visit>
bool RowWalker::ForEachList(const Tile& tile, char* cells, const Visit& visit) {
  if (!blocks_.AreCutFor(tile)) {
    blocks_.Cut(p_, tile, walk_.layout, kLongestBlock);
    indices_.Aim(blocks_.ShapeIn(Blocks::kOfIndices), blocks_.ShapeIn(Blocks::kOfCells), blocks_.row_step());
    blocks_.ShapeIn(Blocks::kOfUpdates).Tabulate(buffers_.sources);
  }
  const char* const indices = job_.At(kIndices, tile.corner);
  const char* const updates = job_.At(kUpdates, tile.corner);
  const int64_t cell_step = walk_.layout == CellLayout::kPacked ? 1 : p_.columns.step[kY];
  const int64_t update_step = p_.columns.step[kUpdates];
  const int64_t* const sources = buffers_.sources.data();
  const auto decode = [&](const Blocks::Places& at, int64_t count) {
    return indices_.Decode(indices + at[Blocks::kOfIndices] * p_.index_width, count);
  };

  if (walk_.owners == 1) {
    return blocks_.All([&](const Blocks::Places& at, int64_t count) {
      const int64_t* const targets = decode(at, count);
      if (targets == nullptr) return false;
      visit(Targets{cells + at[Blocks::kOfCells] * p_.accumulator.cell_bytes, targets, cell_step},
            Sources{updates + at[Blocks::kOfUpdates] * p_.width, sources, update_step}, count);
      return true;
    });
  }

  // An owner collects its rows from several blocks, as each call of a row loop starts by waiting for memory.
  const Owner owner(p_, tile.owner, walk_.owners);
  int64_t* const own_targets = buffers_.own_targets.data();
  int64_t* const own_sources = buffers_.own_sources.data();
  int64_t kept = 0;
  const auto flush = [&] {
    visit(Targets{cells, own_targets, cell_step}, Sources{updates, own_sources, update_step}, std::exchange(kept, 0));
  };
  const bool in_range = blocks_.All([&](const Blocks::Places& at, int64_t count) {
    const int64_t* const targets = decode(at, count);
    if (targets == nullptr) return false;
    for (int64_t first = 0, piece = 0; first < count; first += piece) {
      piece = std::min(count - first, kLongestBlock - kept);
      const RowList rows{at[Blocks::kOfCells], targets + first, at[Blocks::kOfUpdates], sources + first, piece};
      kept += KeepOwnRows(owner, rows, own_targets + kept, own_sources + kept);
      if (kept >= kLongestBlock * 3 / 4) flush();
    }
    return true;
  });
  if (kept > 0) flush();
  return in_range;
}

bool RowWalker::Forget(const Tile& tile, char* cells) {
  return ForEachList(tile, cells, [&](const Targets& targets, const Sources& /*sources*/, int64_t count) {
    ForgetRows(p_.accumulator, targets, count, tile.columns);
  });
}

bool RowWalker::Reduce(const Tile& tile, char* cells, double* counts) {
  return ForEachList(tile, cells, [&](const Targets& targets, const Sources& sources, int64_t count) {
    if (WorthPacking(tile)) {
      PackAndCombine(targets, sources, count, tile.columns);
    } else {
      combine_(targets, sources, count, tile.columns);
    }
    if (counts == nullptr) return;
    const int64_t origin = (targets.origin - cells) / p_.accumulator.cell_bytes;
    for (int64_t k = 0; k < count; ++k) counts[(origin + targets.offsets[k]) / tile.columns] += 1;
  });
}

// Rows of updates with gaps are packed if vectors can transpose them, or if their reduction is slow without vectors.
bool RowWalker::WorthPacking(const Tile& tile) const {
  const int64_t step = p_.columns.step[kUpdates];
  const bool dense_cells = walk_.layout == CellLayout::kPacked || p_.columns.step[kY] == 1;
  if (step == 0 || step == 1 || !dense_cells || walk_.owners > 1 || !blocks_.are_runs()) return false;
  const bool transposes = blocks_.StepIn(Blocks::kOfUpdates) == 1 && p_.width <= kWidestTransposed;
  const bool extreme = p_.reduction == Reduction::kMin || p_.reduction == Reduction::kMax;
  return tile.columns * p_.width >= kSquareBytes && (transposes || extreme || p_.accumulator.halves);
}

// For rows of updates that are evenly spaced. They go through the buffer in pieces, which are tall if the updates run
// down the columns in memory, and otherwise wide.
void RowWalker::PackAndCombine(const Targets& cells, const Sources& updates, int64_t count, int64_t columns) {
  constexpr int64_t kBytes = sizeof(buffers_.packed);
  const int64_t row_step = blocks_.StepIn(Blocks::kOfUpdates);
  const bool tall = Magnitude(row_step) < Magnitude(updates.step);
  const int64_t row_bytes = tall ? std::max(kCacheLine, RoundDown(kBytes / count, kCacheLine)) : kBytes;
  const int64_t piece_columns = std::min(columns, row_bytes / p_.width);
  const int64_t piece_rows = std::min(count, kBytes / (piece_columns * p_.width));
  for (int64_t k = 0; k < piece_rows; ++k) buffers_.packed_rows[k] = k * piece_columns;

  const Mover copy = Mover::Copying(p_.width, job_.machine);
  for (int64_t top = 0; top < count; top += piece_rows) {
    const int64_t rows = std::min(piece_rows, count - top);
    for (int64_t left = 0; left < columns; left += piece_columns) {
      const int64_t taken = std::min(piece_columns, columns - left);
      copy.Move(buffers_.packed, updates.origin + (top * row_step + left * updates.step) * p_.width,
                {rows, {{piece_columns, row_step}}}, {taken, {{1, updates.step}}});
      combine_({cells.origin + left * p_.accumulator.cell_bytes, cells.offsets + top},
               {buffers_.packed, buffers_.packed_rows.data()}, rows, taken);
    }
  }
}

}  // namespace aicpu::lib_impl::scatter
