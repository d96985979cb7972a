#include "ops/scatter_elements/walker.h"

#include <algorithm>

namespace aicpu::lib_impl::scatter_elements {
namespace {

int64_t Volume(const Box& size) { return size[kPlane] * size[kRow] * size[kColumn]; }
// The arrays' own comparison would be a call to memcmp, for each block.
bool Equal(const Box& a, const Box& b) {
  return a[kPlane] == b[kPlane] && a[kRow] == b[kRow] && a[kColumn] == b[kColumn];
}

bool IsContiguous(const Box& size, const Box& steps) {
  const Box dense = DenseSteps(size);
  const auto fits = [&](Dim dim) { return size[dim] == 1 || steps[dim] == dense[dim]; };
  return fits(kPlane) && fits(kRow) && fits(kColumn);
}

// Rows are dealt to owners by a hash, so that sorted or clustered indices are shared evenly too. Neighbours stay
// together, as a core that fetches past its own rows takes lines that another is writing.
int GroupShift(const Problem& p, int64_t owners) {
  constexpr int64_t kGroupBytes = 16 * kKiB;
  constexpr int64_t kGroupsPerOwner = 64;  // with fewer, they would be shared unevenly
  const uint64_t span = Magnitude(p.rows.step[kY]) * p.length;
  return CeilLog2(std::clamp<uint64_t>(span / (2 * kGroupsPerOwner * owners), 1, kGroupBytes / p.width));
}

int64_t OwnerOf(int64_t offset, int group_shift, int64_t owners) {
  const uint32_t hash = static_cast<uint32_t>(offset >> group_shift) * 0x9E3779B1U;
  return static_cast<int64_t>(hash * static_cast<uint64_t>(owners) >> 32);
}

}  // namespace

void MoveBox(const Mover& mover, const Box& size, void* to, const Box& to_steps, const void* from,
             const Box& from_steps) {
  LoopNest<2> nest;
  for (Dim dim : {kPlane, kRow, kColumn}) nest.AddInnermost({size[dim], {{to_steps[dim], from_steps[dim]}}});
  if (nest.depth() <= 2) return mover.Move(to, from, nest.next_to_innermost(), nest.innermost());
  mover.Move(to, from, nest, 0, Volume(size));
}

Pass Pass::Reduce(const Job& job) {
  const Problem& p = job.p;
  return {LoopsFor(p.cell_type, p.reduction, job.plan.fetch_cells), RowLoopFor(p.cell_type, p.reduction),
          p.cell_bytes(), job.load, nullptr};
}

Pass Pass::Constant(const Job& job, DataType dtype, Reduction reduction, const void* update) {
  const int64_t width = InfoOf(dtype).width;
  return {LoopsFor(dtype, reduction), RowLoopFor(dtype, reduction), width, Mover::Copying(width, job.machine), update};
}

Walker::Walker(const Job& job, int slot) : job_(job), widen_indices_(Mover::Widening(job.p.index_type)) {
  auto* buffers = job.scratch.At<int64_t>(job.plan.buffers, slot);
  const int64_t size = RoundUp(job.plan.block, kCacheLine / sizeof(int64_t));
  offsets_ = buffers;
  bases_ = buffers + size;
  sources_ = buffers + 2 * size;
  indices_.buffer = reinterpret_cast<char*>(buffers + 3 * size);
  updates_.buffer = reinterpret_cast<char*>(buffers + 4 * size);  // twice as long, for the widest cells
}

[[gnu::always_inline]] inline const char* Walker::Reader::Read(const char* first, const Box& size) {
  if (load == nullptr) return first;
  if (first != loaded || !Equal(size, loaded_size)) MoveBox(*load, size, buffer, DenseSteps(size), first, steps);
  loaded = first;
  loaded_size = size;
  return buffer;
}

[[gnu::always_inline]] inline void Walker::Prepare(const Tile& tile, const Box& extent, const Pass& pass,
                                                   const Box& cell_steps) {
  indices_.corner = job_.At(kIndices, tile.corner);
  updates_.corner = pass.constant != nullptr ? static_cast<const char*>(pass.constant) : job_.At(kUpdates, tile.corner);
  if (&pass != pass_ || !Equal(extent, extent_) || !Equal(cell_steps, cell_steps_))
    CutIntoBlocks(extent, pass, cell_steps);
}

void Walker::CutIntoBlocks(const Box& extent, const Pass& pass, const Box& cell_steps) {
  const Problem& p = job_.p;
  pass_ = &pass;
  extent_ = extent;
  cell_steps_ = cell_steps;
  indices_.steps = StepsOf(p, kIndices);
  indices_.width = job_.index_width;
  updates_.steps = pass.constant != nullptr ? Box{} : StepsOf(p, kUpdates);
  updates_.width = p.width;

  // A block takes whole inner dims. It goes on past a gap in memory only if it is still too short to repay its calls.
  Box shape = {1, 1, 1};
  for (Dim dim : {kColumn, kRow, kPlane}) {
    const int64_t inner = Volume(shape);
    if (inner >= kLeastBlock && !job_.plan.by_rows && indices_.steps[dim] != inner && indices_.steps[dim] != 0) break;
    shape[dim] = std::min(extent[dim], job_.plan.block / inner);
    if (shape[dim] < extent[dim]) break;
  }
  shape_ = shape;
  Tabulate({cell_steps[kPlane], 0, cell_steps[kColumn]}, bases_);
  if (job_.plan.by_rows && job_.plan.owners == 1) Tabulate(updates_.steps, sources_);
  Aim(indices_, widen_indices_, !kIndexTypes.Has(p.index_type));
  Aim(updates_, pass.load, job_.plan.by_rows || (p.widened() && pass.constant == nullptr));
  one_column_ = shape[kPlane] == 1 && shape[kColumn] == 1 && cell_steps[kRow] == 1;
  // With no buffer to fit, such a block may as well be the whole column.
  if (one_column_ && indices_.load == nullptr && updates_.load == nullptr) shape_[kRow] = extent[kRow];
}

void Walker::Aim(Reader& reader, const Mover& load, bool converts) const {
  const Box& extent = extent_;
  const Box& steps = reader.steps;
  reader.load = converts || !IsContiguous(shape_, steps) ? &load : nullptr;
  reader.fetch_step = steps[extent[kColumn] > 1 ? kColumn : extent[kRow] > 1 ? kRow : kPlane] * reader.width;
  // Blocks follow each other along the innermost dim that they do not fill. If that soon ends at a gap, the fetching
  // goes along the next.
  int dim = shape_[kColumn] < extent[kColumn] ? kColumn : shape_[kRow] < extent[kRow] ? kRow : kPlane;
  const Box per_step = DenseSteps(extent);
  if (dim > kPlane && per_step[dim - 1] <= 4 * kUpdatesAhead && steps[dim - 1] != extent[dim] * steps[dim]) --dim;
  reader.ahead = steps[dim] * reader.width * CeilDiv(kUpdatesAhead, per_step[dim]);
}

void Walker::Tabulate(const Box& steps, int64_t* table) const {
  table[0] = 0;
  int64_t filled = 1;
  for (Dim dim : {kColumn, kRow, kPlane}) {
    const int64_t inner = filled;
    filled *= shape_[dim];
    for (int64_t k = inner; k < filled; ++k) table[k] = inner == 1 ? k * steps[dim] : table[k - inner] + steps[dim];
  }
}

// Calls visit(at, size) for each block, as long as that returns true.
template <typename Visit>
[[gnu::always_inline]] inline bool Walker::ForEachBlock(const Visit& visit) {
  const Box extent = extent_;
  const Box shape = shape_;
  for (Box at = {}; at[kPlane] < extent[kPlane]; at[kPlane] += shape[kPlane]) {
    for (at[kRow] = 0; at[kRow] < extent[kRow]; at[kRow] += shape[kRow]) {
      for (at[kColumn] = 0; at[kColumn] < extent[kColumn]; at[kColumn] += shape[kColumn]) {
        const auto size = [&](Dim dim) { return std::min(shape[dim], extent[dim] - at[dim]); };
        if (!visit(at, Box{size(kPlane), size(kRow), size(kColumn)})) return false;
      }
    }
  }
  return true;
}

[[gnu::always_inline]] inline Indices Walker::ReadIndices(const Box& at, const Box& size) {
  return {indices_.load != nullptr ? DT_INT64 : job_.p.index_type, indices_.Read(indices_.At(at), size)};
}

[[gnu::always_inline]] inline Block Walker::ReadBlock(const Box& at, const Box& size) {
  const Upcoming upcoming{AddressOf(indices_.At(at)) + indices_.ahead, indices_.fetch_step,
                          AddressOf(updates_.At(at)) + updates_.ahead, updates_.fetch_step};
  // The loops fetch from each batch's start, which misses the last line of a short run.
  upcoming.Fetch(Volume(size) - 1);
  const int64_t origin = at[kPlane] * cell_steps_[kPlane] + at[kColumn] * cell_steps_[kColumn];
  return {origin, ReadIndices(at, size), offsets_, updates_.Read(updates_.At(at), size), Volume(size), upcoming};
}

// Calls visit(block) for the updates from `first` on, as many at a time as the buffer of offsets holds.
template <typename Visit>
[[gnu::always_inline]] inline bool Walker::Decode(const Block& raw, int64_t first, const Visit& visit) {
  for (int64_t count = 0; first < raw.count; first += count) {
    count = std::min(raw.count - first, job_.plan.block);
    if (!DecodeIndices(raw.indices + first, count, job_.p.length, cell_steps_[kRow], bases_, offsets_)) return false;
    visit(Block{raw.origin, raw.indices + first, offsets_, raw.updates + first * pass_->cell_bytes, count,
                raw.upcoming.After(first)});
  }
  return true;
}

bool Walker::Walk(const Tile& tile, const Pass& pass, const Box& steps, FunctionRef<const Block&> visit) {
  Prepare(tile, tile.size, pass, steps);
  return ForEachBlock([&](const Box& at, const Box& size) { return Decode(ReadBlock(at, size), 0, visit); });
}

bool Walker::Scatter(const Tile& tile, const Pass& pass, char* cells, const Box& steps) {
  if (job_.plan.by_rows) return ScatterRows(tile, pass, cells, steps);
  Prepare(tile, tile.size, pass, steps);
  return ForEachBlock([&](const Box& at, const Box& size) {
    const Block raw = ReadBlock(at, size);
    char* const origin = cells + raw.origin * pass.cell_bytes;
    // Down a single column, an index that is not negative needs no decoding.
    const TryApplyLoop try_apply = raw.indices.width() == 4 ? pass.loops.try_int32 : pass.loops.try_int64;
    const int64_t done =
        one_column_ ? try_apply(origin, raw.indices.data(), raw.updates, raw.count, job_.p.length, raw.upcoming) : 0;
    return Decode(raw, done, [&](const Block& block) {
      pass.loops.apply(origin, block.offsets, block.updates, block.count, block.upcoming);
    });
  });
}

// It walks the first column of the indices, and each update is a row.
bool Walker::ScatterRows(const Tile& tile, const Pass& pass, char* cells, const Box& steps) {
  const Problem& p = job_.p;
  const int64_t columns = tile.size[kColumn];
  const int64_t owners = job_.plan.owners;
  const int group_shift = GroupShift(p, owners);
  Prepare(tile, {tile.size[kPlane], tile.size[kRow], 1}, pass, steps);
  const Box from = updates_.steps;
  const bool converts = p.widened() || from[kColumn] != 1;

  return ForEachBlock([&](const Box& at, const Box& size) {
    int64_t count = Volume(size);
    if (!DecodeIndices(ReadIndices(at, size), count, p.length, steps[kRow], bases_, offsets_)) return false;
    if (owners > 1) {  // such a tile has one plane
      int64_t kept = 0;
      for (int64_t k = 0, owner = tile.owner; k < count; ++k) {
        const int64_t offset = offsets_[k];
        offsets_[kept] = offset;
        sources_[kept] = k * from[kRow];
        kept += OwnerOf(offset, group_shift, owners) == owner ? 1 : 0;
      }
      count = kept;
    }
    char* const origin = cells + at[kPlane] * steps[kPlane] * pass.cell_bytes;
    const char* const updates = updates_.At(at);
    if (!converts) {
      pass.combine_rows(origin, offsets_, updates, sources_, count, columns);
      return true;
    }
    const RowFetcher later_cells{origin, offsets_, pass.cell_bytes, columns};
    const RowFetcher later_updates{updates, sources_, p.width, columns};
    for (int64_t k = 0; k < count; ++k) {
      later_cells.FetchAfter(k, count);
      later_updates.FetchAfter(k, count);
      for (int64_t column = 0; column < columns; column += job_.plan.block) {
        const int64_t piece = std::min(job_.plan.block, columns - column);
        const char* loaded = updates_.Read(updates + (sources_[k] + column * from[kColumn]) * p.width, {1, 1, piece});
        CombineRow(pass.combine_rows, origin + (offsets_[k] + column) * pass.cell_bytes, loaded, piece);
      }
    }
    return true;
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
