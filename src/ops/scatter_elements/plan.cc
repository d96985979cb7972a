// Picks a strategy from the problem's sizes.
#include "ops/planning.h"
#include "ops/scatter_elements/strategies.h"
#include "ops/unported.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// An update takes about as long as moving this many bytes through the cache.
constexpr int64_t kUpdateCost = 32;
// A narrower row or strip spends more time on set-up than on updates.
constexpr int64_t kLeastCachedRowColumns = 16;
constexpr int64_t kLeastStripColumns = 32;
constexpr int64_t kStripMultiple = 16;  // whole vectors
// Threads that update narrower strips of y itself share too many of their cache lines.
constexpr int64_t kLeastSharedStripBytes = 8 * kCacheLine;
// Packing a strip pays if there is an update for this many cells.
constexpr int64_t kCellsPerUpdateToPack = 8;
// Each row of a strip costs a page walk, so a wider strip is worth spilling from a small second-level cache.
constexpr int64_t kStripBytes = 2 * kCacheBytes;
// With fewer updates than these, a strategy's set-up costs more than it saves.
constexpr int64_t kLeastRowUpdates = 4 * kKiB;
constexpr int64_t kLeastWindowUpdates = 32 * kKiB;

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
void CheckIndicesFirst(const Problem& p) {
  constexpr int64_t kGrain = 1024;
  p.workers.Limit(p.indices.bytes / kBytesPerThread).For(p.indices.elements, kGrain, [&](Shard shard) {
    if (!AllInRange(IndicesOf(p.indices) + shard.begin, shard.size(), -p.length, p.length - 1)) p.RefuseBadIndex();
  });
}

// A glance at three rows, which ScatterRows then confirms.
bool RowsLookConstant(const Problem& p) {
  if (p.columns < kLeastRowColumns || p.indices.elements < kLeastRowUpdates) return false;
  const int64_t rows = p.planes * p.rows;
  for (int64_t row : {int64_t{0}, rows / 2, rows - 1}) {
    const Indices values = IndicesOf(p.indices) + row * p.columns;
    if (values[0] != values[1] || values[0] != values[p.columns / 2] || values[0] != values[p.columns - 1])
      return false;
  }
  return true;
}

bool WorthRows(const Problem& p, const Team& team) {
  const bool cached = p.plane_bytes() <= kCacheBytes;
  if (!p.dense || (p.widened && cached)) return false;  // such a plane is best widened a tile at a time
  // Narrow rows keep few threads busy, which must not leave a large team, or one that has planes to take, idle.
  if (p.columns < kLeastCachedRowColumns && (cached || team.count() > 2)) return false;
  return std::min<int64_t>(team.count(), p.planes) <= p.columns / 2 && RowsLookConstant(p);
}

// How many threads can update y itself at once.
int64_t DirectThreads(const Problem& p) {
  return p.planes * std::max<int64_t>(p.columns * p.cell_bytes() / kLeastSharedStripBytes, 1);
}

// Cuts each plane into equal strips: none wider than `widest`, and enough for the team unless narrower than
// `narrowest`.
int64_t StripColumns(const Problem& p, const Team& team, int64_t narrowest, int64_t widest) {
  const int64_t fewest = CeilDiv(p.pitch, widest);
  const int64_t strips =
      std::max(fewest, std::min(RoundUp(fewest, CeilDiv(team.count(), p.planes)), p.pitch / narrowest));
  return std::min(p.pitch, RoundUp(CeilDiv(p.pitch, strips), kStripMultiple));
}

// The width of strips that stay in cache, or 0 if they do not pay.
int64_t CachedStripColumns(const Problem& p, const Team& team) {
  const int64_t column_bytes = p.length * p.cell_bytes();
  if (p.pitch < kLeastStripColumns || kLeastStripColumns * column_bytes > kCacheShareBytes) return 0;
  const int64_t fitting = std::max(RoundDown(kStripBytes / column_bytes, kStripMultiple), kLeastStripColumns);
  // Where long rows fit, a strip need be no wider than they, or than the first-level cache.
  const int64_t long_row = kLongRowBytes / p.cell_bytes();
  const int64_t widest = std::min(fitting, std::max(2 * long_row, kFirstLevelCacheBytes / column_bytes));
  const int64_t columns = StripColumns(p, team, kLeastStripColumns, widest);
  if (columns == p.pitch) return 0;
  if (p.widened || columns >= long_row) return columns;
  // Short rows are packed, which takes many updates to repay. If those stay close together, it only serves threads.
  if (p.rows * p.columns * kCellsPerUpdateToPack < p.plane_cells()) return 0;
  const bool for_threads = p.plane_bytes() <= kCacheBytes || team.count() > 2 * DirectThreads(p);
  return for_threads || !(p.UpdatesLandNearby() || RowsLookConstant(p)) ? columns : 0;
}

// Sorting pays where updates would miss every cache. Within the last cache it adds work, which idle threads can take.
bool WorthSorting(const Problem& p, const Team& team) {
  const bool idle_threads =
      team.count() >= DirectThreads(p) * (LastCacheIsSlow() ? 2 : 4) && p.planes * p.plane_cells() == p.data.elements;
  return p.plane_bytes() > (idle_threads ? kCacheShareBytes : kLastCacheBytes) &&
         p.rows * p.columns >= kLeastWindowUpdates && !p.UpdatesLandNearby();
}

// The buffer that streaming needs costs a copy, so this starts later than in ops that write in order.
bool WorthStreaming(const Problem& p, const Team& team) {
  return !p.widened && !p.in_place() && 2 * p.data.bytes + p.indices.bytes + p.updates.bytes > 2 * kLastCacheBytes &&
         StreamingPays(team.count());
}

// Small planes go in groups, as long as that leaves enough of them to share out.
Tiling GroupPlanes(const Problem& p, const Layout& layout, const Team& team) {
  constexpr int64_t kGroupsPerThread = 8;
  // Copying a group as short as the read-ahead fetches all of the next, so memory never waits for the updates.
  const int64_t cells = (WorthStreaming(p, team) ? kReadAhead : kSmallTileBytes) / p.cell_bytes();
  if (team.count() == 1) return Tiling::OfPlanes(layout, cells);
  return Tiling::OfPlanes(layout, std::min(cells, p.planes / (kGroupsPerThread * team.count()) * p.plane_cells()));
}

void RunTiles(const Problem& p, const Tiling& tiling, const Team& workers) {
  const int64_t tile_bytes = TileBytes(p, tiling);
  const bool cached = tile_bytes <= kCacheBytes;
  const bool buffered = p.widened || (tiling.strips() && tile_bytes / p.length < kLongRowBytes);
  const bool streamed = WorthStreaming(p, workers) && (buffered || cached);
  // Large buffers count against the limit on scratch memory.
  const Team team = workers.Limit(buffered && !cached ? 2 * p.y.bytes / tile_bytes : tiling.count());
  LogPlan(streamed ? "streamed-tiles" : "tiles", team);
  const Staging staging = streamed ? Staging::kStreamed : buffered ? Staging::kBuffered : Staging::kNone;
  ScatterTiles(p, tiling, staging, team);
}

}  // namespace

void PlanAndScatter(const Problem& p) {
  if (p.dense && p.data.elements <= kFew && p.indices.elements <= kFew) {
    LogPlan("few", p.workers.Limit(1));
    return ScatterFew(p);
  }
  if (p.in_place()) CheckIndicesFirst(p);

  const int64_t update_work = kUpdateCost * p.indices.elements;
  const int64_t copy_work = p.in_place() && !p.widened ? 0 : 2 * p.data.bytes;
  const Team team = p.workers.Limit((copy_work + update_work) / kBytesPerThread);
  if (WorthRows(p, team)) {
    // Rows move at the speed of a copy, but change hands between the passes.
    const Team movers = team.Limit((copy_work + p.indices.bytes + p.updates.bytes) / (4 * kBytesPerThread));
    LogPlan("rows", movers);
    if (ScatterRows(p, movers)) return;
  }

  const Layout layout(p);
  const Tiling planes = GroupPlanes(p, layout, team);
  const bool cached = p.plane_bytes() <= kCacheBytes;
  const bool enough_planes = p.planes % team.count() == 0 || p.planes >= 2 * team.count();
  if (cached && enough_planes) return RunTiles(p, planes, team);
  // A cached plane is cut only for threads, which must gain more on the updates than strips lose on copies.
  const int64_t strip_copy_work = std::min(copy_work, 2 * p.planes * p.plane_bytes());
  const Team cutters = cached ? team.Limit((update_work - strip_copy_work) / (2 * kBytesPerThread)) : team;
  if (cached && cutters.count() <= p.planes) return RunTiles(p, planes, team);
  if (const int64_t columns = CachedStripColumns(p, cutters); columns > 0) {
    return RunTiles(p, Tiling::OfStrips(layout, columns), team);
  }
  if (const Sorting sorting = WorthSorting(p, team) ? PlanSorting(p, team) : Sorting{team, 0}; sorting.rows > 0) {
    LogPlan("windows", sorting.team);
    return ScatterByWindows(p, layout, sorting.rows, sorting.team);
  }
  if (enough_planes && p.plane_bytes() <= kCacheShareBytes) return RunTiles(p, planes, team);

  const Team updaters = team.Limit(update_work / (2 * kBytesPerThread));  // the cells change hands first
  const int64_t columns = StripColumns(p, updaters, kLeastSharedStripBytes / p.cell_bytes(), p.pitch);
  const Tiling tiling = (columns < p.pitch ? Tiling::OfStrips(layout, columns) : planes).Reached();
  const Team owners = updaters.Limit(tiling.count());
  LogPlan("direct", owners);
  ScatterDirectly(p, tiling, owners);
}

}  // namespace aicpu::lib_impl::scatter_elements
