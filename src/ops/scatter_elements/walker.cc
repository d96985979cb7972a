#include "ops/scatter_elements/walker.h"

#include <algorithm>

#include "ops/scatter_elements/owners.h"

namespace aicpu::lib_impl::scatter_elements {

Pass Pass::Reduce(const Job& job) {
  const Problem& p = job.p;
  return {LoopsFor(p.cell_type, p.reduction, job.plan.prefetch_cells), RowLoopFor(p.dtype, p.reduction), p.cell_bytes(),
          job.load, nullptr};
}

Pass Pass::Constant(const Job& job, DataType dtype, Reduction reduction, const void* update) {
  const int64_t width = InfoOf(dtype).width;
  return {LoopsFor(dtype, reduction), RowLoopFor(dtype, reduction), width, Mover::Copying(width, job.machine), update};
}

Walker::Walker(const Job& job, int slot, Cells layout)
    : job_(job),
      layout_(layout),
      widen_indices_(Mover::Widening(job.p.index_type)),
      buffers_(job.scratch.At<int64_t>(job.plan.buffers, slot)),
      packed_(job.scratch.At(job.plan.updates, slot)) {}

void Walker::CutIntoBlocks(const Tile& tile, const Pass& pass) {
  const Problem& p = job_.p;
  const bool by_rows = job_.plan.by_rows;
  pass_ = &pass;
  tile_ = tile;
  // By rows, it walks the first column of the indices, and each update is a row.
  outer_.Clear();
  job_.ForEachLoop(tile, [&](const Loop<kTensors>& loop, int64_t packed_step, Axis axis) {
    const bool is_rows = axis == Axis::kRows;
    const int64_t cell_step = layout_ == Cells::kPacked ? packed_step : loop.step[kY];
    if (is_rows) row_step_ = cell_step;
    if (by_rows && axis == Axis::kColumns) return;
    outer_.AddInnermost(
        {is_rows ? tile.rows : loop.size,
         {{loop.step[kIndices], pass.constant != nullptr ? 0 : loop.step[kUpdates], is_rows ? 0 : cell_step}}});
  });

  // A block goes on past a gap in memory only if it is still too short to repay its calls.
  int cut_level = outer_.depth() - 1;
  step_size_ = 1;
  for (int64_t size = outer_[cut_level].size; cut_level > 0 && size <= job_.plan.block / 2;
       size *= outer_[--cut_level].size) {
    const int64_t next_step = outer_[cut_level - 1].step[kOfIndices];
    if (size >= kLeastBlock && !by_rows && next_step != size && next_step != 0) break;
    step_size_ = size;
  }
  cut_ = outer_[cut_level];
  block_steps_ = std::min(cut_.size, job_.plan.block / step_size_);

  // Blocks follow each other along the loop that they cut. If that soon ends at a gap, the prefetching goes along the
  // next.
  const auto ahead = [&](Place place) {
    const int64_t size = cut_.size * step_size_;
    const bool goes_on =
        cut_level == 0 || size > 4 * kUpdatesAhead || outer_[cut_level - 1].step[place] == cut_.size * cut_.step[place];
    return goes_on ? cut_.step[place] * CeilDiv(kUpdatesAhead, step_size_)
                   : outer_[cut_level - 1].step[place] * CeilDiv(kUpdatesAhead, size);
  };
  LoopNest<1> block;
  const auto block_in = [&](Place place) -> const LoopNest<1>& {
    block.Clear();
    for (int i = cut_level; i < outer_.depth(); ++i) {
      block.AddInnermost({i == cut_level ? block_steps_ : outer_[i].size, {{outer_[i].step[place]}}});
    }
    return block;
  };
  Tabulate(block_in(kOfCells), bases_);
  const bool usable = p.index_type == DT_INT64 || (p.index_type == DT_INT32 && IsContiguous(block_in(kOfIndices)));
  indices_.Aim(block_in(kOfIndices), job_.index_width, widen_indices_, !usable, ahead(kOfIndices));
  packs_ = job_.plan.update_rows > 0 && step_size_ == 1 && pass.constant == nullptr;
  if (packs_) {
    for (int64_t k = 0; k < job_.plan.update_rows; ++k) sources_[k] = k * job_.plan.update_columns;
  } else if (by_rows) {
    Tabulate(block_in(kOfUpdates), sources_);
  } else {
    updates_.Aim(block_in(kOfUpdates), p.width, pass.load, p.widened() && pass.constant == nullptr, ahead(kOfUpdates));
  }
  for (int i = outer_.depth(); i > cut_level; --i) outer_.TakeInnermost();

  one_column_ = !by_rows && step_size_ == 1 && cut_.step[kOfCells] == 0 && row_step_ == 1;
  // With no buffer to fit, such a block may as well be the whole column.
  if (one_column_ && !indices_.buffers() && !updates_.buffers()) block_steps_ = cut_.size;
}

// Calls visit(indices, updates, origin, count) for each block, as long as that returns true.
template <typename Visit>
[[gnu::always_inline]] inline bool Walker::ForEachBlock(const Tile& tile, const Pass& pass, const Visit& visit) {
  if (&pass != pass_ || !tile.HasSizeOf(tile_)) CutIntoBlocks(tile, pass);
  const char* const indices = job_.At(kIndices, tile.corner);
  const char* const updates =
      pass.constant != nullptr ? static_cast<const char*>(pass.constant) : job_.At(kUpdates, tile.corner);
  const Loop<kPlaces> cut = cut_;
  const Loop<kPlaces> next = outer_.innermost();
  for (int64_t position = 0, size = outer_.size(); position < size; position += next.size) {
    Places start = outer_.At(position);
    for (int64_t run = 0; run < next.size; ++run, start = start.Moved(next.step, 1)) {
      for (int64_t first = 0; first < cut.size; first += block_steps_) {
        const Places at = start.Moved(cut.step, first);
        if (!visit(indices + at[kOfIndices] * job_.index_width, updates + at[kOfUpdates] * job_.p.width, at[kOfCells],
                   std::min(block_steps_, cut.size - first) * step_size_)) {
          return false;
        }
      }
    }
  }
  return true;
}

[[gnu::always_inline]] inline Indices Walker::ReadIndices(const char* first, int64_t count) {
  return {indices_.buffers() ? DT_INT64 : job_.p.index_type, indices_.Read(first, count)};
}

[[gnu::always_inline]] inline Upcoming Walker::UpcomingOf(const char* indices, const char* updates,
                                                          int64_t count) const {
  const Upcoming upcoming{AddressOf(indices) + indices_.ahead(), indices_.prefetch_step(),
                          AddressOf(updates) + updates_.ahead(), updates_.prefetch_step()};
  // The loops prefetch from each batch's start, which misses the last line of a short run.
  upcoming.Prefetch(count - 1);
  return upcoming;
}

[[gnu::always_inline]] inline Block Walker::ReadBlock(const char* indices, const char* updates, int64_t origin,
                                                      int64_t count) {
  const Upcoming upcoming = UpcomingOf(indices, updates, count);
  return {origin, ReadIndices(indices, count), offsets_, updates_.Read(updates, count), count, upcoming};
}

// Calls visit(block) for the updates from `first` on, as many at a time as the buffer of offsets holds.
template <typename Visit>
[[gnu::always_inline]] inline bool Walker::Decode(const Block& raw, int64_t first, const Visit& visit) {
  for (int64_t count = 0; first < raw.count; first += count) {
    count = std::min(raw.count - first, job_.plan.block);
    if (!DecodeIndices(raw.indices + first, count, job_.p.length, row_step_, bases_, offsets_)) return false;
    visit(Block{raw.origin, raw.indices + first, offsets_, raw.updates + first * pass_->cell_bytes, count,
                raw.upcoming.After(first)});
  }
  return true;
}

bool Walker::Walk(const Tile& tile, const Pass& pass, FunctionRef<const Block&> visit) {
  return ForEachBlock(tile, pass, [&](auto... block) { return Decode(ReadBlock(block...), 0, visit); });
}

// Down a single column, an index that is not negative needs no decoding, nor do the updates need to lie side by side.
// Returns how many it applied.
[[gnu::always_inline]] inline int64_t Walker::TryColumn(char* cells, const char* raw_indices, const char* updates,
                                                        int64_t count) {
  const Upcoming upcoming = UpcomingOf(raw_indices, updates, count);
  const Indices indices = ReadIndices(raw_indices, count);
  const TryApplyLoop try_apply = indices.width() == 4 ? pass_->loops.try_int32 : pass_->loops.try_int64;
  const bool converts = updates_.converts();
  const int64_t pitch = (converts ? 1 : cut_.step[kOfUpdates]) * pass_->cell_bytes;
  return try_apply(cells, indices.data(), converts ? updates_.Read(updates, count) : updates, pitch, count,
                   job_.p.length, upcoming);
}

bool Walker::Scatter(const Tile& tile, const Pass& pass, char* cells) {
  if (job_.plan.by_rows) return ScatterRows(tile, pass, cells);
  return ForEachBlock(tile, pass, [&](const char* indices, const char* updates, int64_t origin, int64_t count) {
    char* const first = cells + origin * pass.cell_bytes;
    const int64_t done = one_column_ ? TryColumn(first, indices, updates, count) : 0;
    if (done == count) return true;
    return Decode(ReadBlock(indices, updates, origin, count), done, [&](const Block& block) {
      pass.loops.apply(first, block.offsets, block.updates, block.count, block.upcoming);
    });
  });
}

void Walker::PackAndCombine(const Pass& pass, const Rows& rows) {
  const Plan& plan = job_.plan;
  const int64_t width = job_.p.width;
  const Mover copy = Mover::Copying(width, job_.machine);
  const int64_t row_step = cut_.step[kOfUpdates];
  for (int64_t top = 0; top < rows.count; top += plan.update_rows) {
    const int64_t count = std::min(plan.update_rows, rows.count - top);
    for (int64_t left = 0; left < rows.columns; left += plan.update_columns) {
      const int64_t columns = std::min(plan.update_columns, rows.columns - left);
      copy.Move(packed_, static_cast<const char*>(rows.updates) + (top * row_step + left * rows.update_step) * width,
                {count, {{plan.update_columns, row_step}}}, {columns, {{1, rows.update_step}}});
      pass.combine_rows({static_cast<char*>(rows.cells) + left * rows.cell_step * pass.cell_bytes, rows.targets + top,
                         rows.cell_step, packed_, sources_, 1, count, columns});
    }
  }
}

bool Walker::ScatterRows(const Tile& tile, const Pass& pass, char* cells) {
  const Problem& p = job_.p;
  const int64_t owners = job_.plan.owners;
  const Owner owner{static_cast<uint32_t>(tile.owner), static_cast<uint32_t>(owners),
                    owners > 1 ? GroupShift(p, owners) : 0};
  Rows rows{cells,   offsets_,    layout_ == Cells::kPacked ? 1 : p.columns.step[kY],
            nullptr, sources_,    pass.constant != nullptr ? 0 : p.columns.step[kUpdates],
            0,       tile.columns};
  // An owner gathers its rows from several blocks, as each call of the loop starts by waiting for memory.
  int64_t* const own_targets = Buffer(5);
  int64_t* const own_sources = Buffer(6);
  if (owners > 1) {
    rows.targets = own_targets;
    rows.sources = own_sources;
    rows.updates = pass.constant != nullptr ? pass.constant : job_.At(kUpdates, tile.corner);
  }
  const bool in_range =
      ForEachBlock(tile, pass, [&](const char* indices, const char* updates, int64_t origin, int64_t count) {
        if (!DecodeIndices(ReadIndices(indices, count), count, p.length, row_step_, bases_, offsets_)) return false;
        if (owners == 1) {
          const Rows block{cells + origin * pass.cell_bytes,
                           offsets_,
                           rows.cell_step,
                           updates,
                           sources_,
                           rows.update_step,
                           count,
                           rows.columns};
          packs_ ? PackAndCombine(pass, block) : pass.combine_rows(block);
          return true;
        }
        const int64_t source = (updates - static_cast<const char*>(rows.updates)) >> CeilLog2(p.width);
        for (int64_t first = 0, piece = 0; first < count; first += piece) {
          piece = std::min(count - first, job_.plan.block - rows.count);
          rows.count += KeepOwnRows(owner, {origin, offsets_ + first, source, sources_ + first, piece},
                                    own_targets + rows.count, own_sources + rows.count);
          if (4 * rows.count < 3 * job_.plan.block) continue;
          pass.combine_rows(rows);
          rows.count = 0;
        }
        return true;
      });
  if (rows.count > 0) pass.combine_rows(rows);
  return in_range;
}

}  // namespace aicpu::lib_impl::scatter_elements
