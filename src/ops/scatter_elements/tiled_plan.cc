#include "ops/scatter_elements/tiled_plan.h"

#include "ops/copy_view.h"
#include "simd/indices.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::scatter {
namespace {

// Whether a tile lies in y as it would in a buffer.
bool IsOneRunOfY(const Problem& p, TileSize size) {
  const bool planes_follow = p.planes.depth() == 1 && p.planes[0].step[kY] == p.plane_cells();
  return size.columns == p.columns.size && p.HasDensePlanes(kY) &&
         (size.planes == 1 || (planes_follow && p.InterleavedPlanes() == 1 && size.band_rows == 0));
}

// Narrows a tile to its band of rows in y, and to the updates that go there. The last band takes any updates that lie
// past the end of y, which its walker then refuses.
Tile BandOf(Tile tile, int64_t band_rows, const Job& job) {
  const Problem& p = job.p;
  const Indices indices(p.index_type, job.At(kIndices, tile.corner), p.rows.step[kIndices]);
  tile.first_row = tile.part * band_rows;
  tile.length = std::min(band_rows, p.length - tile.first_row);
  const int64_t end_row = tile.first_row + tile.length;
  const int64_t first_update = FirstIndexFrom(tile.first_row, indices, p.rows.size);
  tile.rows = (end_row == p.length ? p.rows.size : FirstIndexFrom(end_row, indices, p.rows.size)) - first_update;
  for (size_t tensor = 0; tensor < kTensors; ++tensor) {
    tile.corner[tensor] += p.rows.step[tensor] * (tensor == kData || tensor == kY ? tile.first_row : first_update);
  }
  return tile;
}

// One thread's means of making tiles.
class TileMaker {
 public:
  TileMaker(const Job& job, const TiledPlan& plan, Tensor old_values, int slot, Walker& walker)
      : job_(job),
        p_(job.p),
        plan_(plan),
        old_values_(old_values),
        walker_(walker),
        buffer_(job.scratch.At(plan.elements, slot)),
        wide_cells_(job.scratch.At(plan.wide_cells, slot)),
        counts_(p_.accumulator.counts ? job.scratch.At<double>(plan.counts, slot) : nullptr),
        writer_(buffer_) {}

  bool Make(const Tile& tile) {
    if (!tile.HasSizeOf(last_)) PlanMoves(tile);
    const char* const old = job_.At(old_values_, tile.corner);
    char* const y = job_.At(kY, tile.corner);
    char* const elements = plan_.staged ? buffer_ : y;
    // Wide cells that have no counts overwrite all the elements, so they can be loaded straight from dense data.
    const bool skips_copy = p_.accumulator.wide && counts_ == nullptr && tile.rows > 0 && OldValuesAreOneRun();
    if (elements != old && !skips_copy) Move(elements, old, loads_);
    if (tile.rows > 0 &&
        !(p_.accumulator.wide ? UpdateWide(tile, skips_copy ? old : elements, elements) : Update(tile, elements)))
      return false;
    // A tile of one column, or of one cell in each plane, has no runs in y to stream.
    if (plan_.streams && stores_.innermost().step[Mover::kTo] == 1) {
      Stream(y, old);
    } else if (plan_.staged) {
      Move(y, elements, stores_);
    }
    return true;
  }

 private:
  bool OldValuesAreOneRun() const { return loads_.depth() == 1 && loads_.innermost().step[Mover::kFrom] == 1; }

  bool Update(const Tile& tile, char* cells) {
    return (p_.include_self || walker_.Forget(tile, cells)) && walker_.Reduce(tile, cells, counts_);
  }

  bool UpdateWide(const Tile& tile, const char* old_elements, char* elements) {
    const int64_t cells = tile.CellCount(p_);
    const Counts counts{counts_, p_.by_rows() ? tile.columns : 1, p_.include_self};
    if (counts_ != nullptr) std::fill_n(counts_, cells / counts.cells_each, 0);
    p_.accumulator.load(p_.dtype, old_elements, cells, wide_cells_);
    if (!Update(tile, wide_cells_)) return false;
    p_.accumulator.finish(p_.dtype, wide_cells_, counts, cells, elements);
    return true;
  }

  void PlanMoves(const Tile& tile) {
    last_ = tile;
    loads_.Clear();
    stores_.Clear();
    tile.ForEachLoop(p_, [&](const Loop<kTensors>& loop, int64_t packed_step, Along /*along*/) {
      const int64_t step = plan_.staged ? packed_step : loop.step[kY];
      loads_.AddInnermost({loop.size, {{step, loop.step[old_values_]}}});
      stores_.AddInnermost({loop.size, {{loop.step[kY], step}}});
    });
  }

  void Move(void* to, const void* from, const LoopNest<2>& nest) const {
    if (nest.depth() <= 2) return mover_.Move(to, from, nest.next_to_innermost(), nest.innermost());
    mover_.Move(to, from, nest, 0, nest.size());
  }

  // For a tile that lies in runs in y. Meanwhile it prefetches the next tile, if that follows this one in the data.
  void Stream(char* y, const char* old) {
    const int64_t bytes = stores_.innermost().size * p_.width;
    const bool follows = OldValuesAreOneRun();
    for (int64_t run = 0, size = stores_.size(); run < size; run += stores_.innermost().size) {
      const Offsets<2> at = stores_.At(run);
      const char* const piece = buffer_ + at[Mover::kFrom] * p_.width;
      writer_.MoveTo(y + at[Mover::kTo] * p_.width);
      writer_.AppendPrefetching(piece, bytes, follows ? AddressOf(old) + (size + run) * p_.width : AddressOf(piece));
    }
  }

  const Job& job_;
  const Problem& p_;
  const TiledPlan& plan_;
  Tensor old_values_;
  Walker& walker_;
  char* buffer_;
  char* wide_cells_;
  double* counts_;
  const Mover mover_ = Mover::Copying(p_.width, job_.machine);
  // The moves from the old values to the tile's elements, and from those to y, for tiles of the size of the last one.
  Tile last_ = {};
  LoopNest<2> loads_;
  LoopNest<2> stores_;
  StreamWriter writer_;
};

}  // namespace

int64_t FirstIndexFrom(int64_t row, Indices indices, int64_t count) {
  int64_t first = 0;
  for (int64_t end = count; first < end;) {
    const int64_t middle = first + (end - first) / 2;
    indices[middle] < row ? first = middle + 1 : end = middle;
  }
  return first;
}

int64_t PlanesAhead(const Estimates& estimates, const Machine& machine, TileSize size, bool loads_tiles) {
  const Problem& p = estimates.problem();
  const bool whole_planes = p.planes.size() > 1 && size.band_rows == 0 && IsOneRunOfY(p, size);
  if (p.by_rows() || !whole_planes || !p.HasDensePlanes(kData) || estimates.traffic() <= machine.caches.own) return 0;
  const int64_t plane_bytes = p.plane_cells() * p.width;
  const int64_t planes = loads_tiles ? size.planes : 1;
  const bool push_each_other_out = 4 * plane_bytes > machine.caches.share;
  if (planes * plane_bytes < kLeastPrefetchedPlane || push_each_other_out) return 0;
  // A tile that is loaded needs all its lines, but there must be enough updates to spread the prefetches over.
  const bool enough_updates = loads_tiles ? BytesPerUpdate(p) <= 4 * kCacheLine : UpdatesNearlyAllLines(p);
  return enough_updates ? std::max(planes, CeilDiv(kReadAhead, plane_bytes)) : 0;
}

void TiledPlan::PlanTiles(const Estimates& estimates, const Machine& machine, const Budget& budget, TileSize tile_size,
                          bool must_stage) {
  const Problem& p = estimates.problem();
  size = tile_size;
  const Accumulator& accumulator = p.accumulator;
  const int64_t tile_rows = size.planes * (size.band_rows > 0 ? size.band_rows : p.length);
  const int64_t tile_cells = tile_rows * size.columns;
  const int64_t tile_counts = !accumulator.counts ? 0 : p.by_rows() ? tile_rows : tile_cells;
  const int64_t within = tile_cells * accumulator.cell_bytes + tile_counts * int64_t{sizeof(double)};
  const double passing_a_buffer = machine.PassTime(2.0 * p.y_bytes(), 2 * tile_cells * p.width);

  staged = must_stage || (accumulator.wide && !IsOneRunOfY(p, size));
  double moving = p.in_place ? (staged || accumulator.wide ? 2 * estimates.Pass(kY, size.columns)
                                                           : estimates.ColdCells(within, /*prefetched=*/false))
                             : estimates.Copying(size.columns);
  const double streaming = estimates.Copying(size.columns, /*streams=*/true);
  const int64_t planes_ahead = PlanesAhead(estimates, machine, size, /*loads_tiles=*/true);
  // Stores to lines that have been prefetched do not wait, so they are slower only if y cannot stay in the last cache.
  const int64_t least_streamed = planes_ahead > 0 ? machine.LastCacheOf(budget.threads) : machine.caches.share + 1;
  streams = !p.in_place && p.y_bytes() >= least_streamed && p.HasDensePlanes(kY) &&
            machine.StreamingPays(budget.threads) && streaming + (staged ? 0 : passing_a_buffer) < moving;
  if (streams) moving = streaming;
  staged = staged || streams;
  walk.layout = staged || accumulator.wide ? CellLayout::kPacked : CellLayout::kAsInY;
  walk.planes_ahead = streams ? 0 : planes_ahead;
  walk.old_values = p.in_place ? kY : kData;
  walk.prefetch_cells = !p.nearby && machine.WorthPrefetchingStores(within);

  const int64_t tiles = CeilDiv(p.planes.size(), size.planes) * CeilDiv(p.columns.size, size.columns) * size.PartsOf(p);
  const double widening = accumulator.wide ? machine.PassTime(2.0 * within * tiles, within) : 0;
  const double work = moving + (staged ? passing_a_buffer : 0) + widening + estimates.WideCell() * p.cell_count() +
                      estimates.Reading(size.columns) + estimates.Updating(size.columns, within, walk.layout) +
                      tiles * (size.band_rows > 0 ? 1500 : 100) * machine.costs.step;
  team = TeamFor(work, machine, budget).Limit(tiles);
  // A last strip that is narrower takes its thread about as long.
  time = TimeOf(work, team, machine, tiles) * RoundUp(p.columns.size, size.columns) / p.columns.size;

  if (staged) elements = scratch.Add(tile_cells * p.width, team.count());
  if (accumulator.wide) wide_cells = scratch.Add(tile_cells * accumulator.cell_bytes, team.count());
  counts = scratch.Add(tile_counts * int64_t{sizeof(double)}, team.count());
  walk.Reserve(p, team.count(), scratch);
}

bool TiledPlan::Run(const Job& job, Tensor old_values) const {
  const Tiles tiles(job.p, size);
  return team.AllShards(tiles.count(), 1, [&](Shard shard) {
    return WithWalker(job, walk, shard.slot, [&](Walker& walker) {
      TileMaker maker(job, *this, old_values, shard.slot, walker);
      return tiles.All(shard.begin, shard.end, [&](const Tile& tile) {
        return maker.Make(size.band_rows > 0 ? BandOf(tile, size.band_rows, job) : tile);
      });
    });
  });
}

Team CopiersFor(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  return TeamFor(estimates.Copying(estimates.problem().columns.size), machine, budget);
}

double CopyingTime(const Estimates& estimates, const Machine& machine, const Team& copiers) {
  const Problem& p = estimates.problem();
  const bool may_stream = p.HasDensePlanes(kY) && machine.StreamingPays(copiers.count());
  const double work = std::min(estimates.Copying(p.columns.size), estimates.Copying(p.columns.size, may_stream));
  return TimeOf(work, copiers, machine);
}

void CopyData(const Job& job, const Team& copiers) {
  if (!job.p.in_place) CopyView(job.scatter[kY], job.scatter[kData], job.machine, copiers);
}

}  // namespace aicpu::lib_impl::scatter
