// Picks a strategy from the problem's sizes.
#include "ops/partition.h"
#include "ops/planning.h"
#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// An update takes about as long as moving this many bytes through the cache.
constexpr int64_t kUpdateCost = 32;
// A narrower row or strip spends more time on set-up than on updates.
constexpr int64_t kLeastRowColumns = 16;
constexpr int64_t kLeastStripColumns = 32;
// Packing a strip pays if there is an update for this many cells.
constexpr int64_t kCellsPerUpdateToPack = 8;
constexpr int64_t kFirstLevelCacheBytes = 32 * kKiB;
// With fewer updates than these, a strategy's set-up costs more than it saves.
constexpr int64_t kLeastRowUpdates = 4 * kKiB;
constexpr int64_t kLeastWindowUpdates = 32 * kKiB;

// The strategies check indices as they go, which is too late when a failure must leave the data as it was.
void CheckIndicesFirst(const Problem& p) {
  constexpr int64_t kGrain = 1024;
  p.workers.Limit(p.indices.bytes() / kBytesPerThread).For(p.indices.elements, kGrain, [&](Shard shard) {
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

// Cuts each plane into equal strips: none wider than `widest`, and enough for the team unless narrower than
// `narrowest`.
int64_t StripColumns(const Problem& p, const Workers& team, int64_t narrowest, int64_t widest) {
  const int64_t fewest = CeilDiv(p.columns, widest);
  const int64_t strips =
      std::max(fewest, std::min(RoundUp(fewest, CeilDiv(team.count(), p.planes)), p.columns / narrowest));
  return std::min(p.columns, RoundUp(CeilDiv(p.columns, strips), kLeastRowColumns));
}

Strips PlanStrips(const Problem& p, const Workers& team) {
  const int64_t column_bytes = p.length * p.cell_bytes();
  const int64_t fitting = RoundDown(kCacheBytes / column_bytes, kLeastRowColumns);
  if (std::min(fitting, p.columns) < kLeastStripColumns) return {0, false};
  // Where long rows fit, a strip need be no wider than they, or than the first-level cache.
  const int64_t long_row = kLongRowBytes / p.cell_bytes();
  const int64_t widest = std::min(fitting, std::max(2 * long_row, kFirstLevelCacheBytes / column_bytes));
  const int64_t columns = StripColumns(p, team, kLeastStripColumns, widest);
  if (columns == p.columns) return {0, false};
  if (!p.widened && columns >= long_row) return {columns, false};
  return {p.widened || p.rows * kCellsPerUpdateToPack >= p.length ? columns : 0, true};
}

bool WritesMissEveryCache(const Problem& p) {
  return p.plane_bytes() > kPartitionBytes && p.rows * p.columns >= kLeastWindowUpdates &&
         !LandsNearby(IndicesOf(p.indices), p.rows, p.columns, p.columns * p.cell_bytes());
}

}  // namespace

void PlanAndScatter(const Problem& p) {
  if (p.dense && p.data.elements <= kFew && p.indices.elements <= kFew) {
    LogPlan("few", p.workers.Limit(1));
    return ScatterFew(p);
  }
  if (p.in_place()) CheckIndicesFirst(p);

  const int64_t update_work = kUpdateCost * p.indices.elements;
  const int64_t copy_work = p.in_place() && !p.widened ? 0 : 2 * p.data.bytes();
  const Workers team = p.workers.Limit((copy_work + update_work) / kBytesPerThread);
  const Workers updaters = team.Limit(update_work / kBytesPerThread);  // for strategies that copy first
  if (!p.dense) {
    LogPlan("ragged", updaters);
    return ScatterRagged(p, updaters);
  }

  CopyData(p.data, p.y, p.workers, p.planes * p.plane_cells() * p.y.width);  // any planes that get no updates
  const bool cached = p.plane_bytes() <= kCacheBytes;
  const bool enough_planes = p.planes % team.count() == 0 || p.planes >= 2 * team.count();
  // A cached plane of halves is best widened a tile at a time.
  if (!(p.widened && cached) && RowsLookConstant(p)) {
    LogPlan("rows", team);
    if (ScatterRows(p, team)) return;
  }
  if (const Strips strips = PlanStrips(p, team); strips.columns > 0 && !(cached && enough_planes)) {
    LogPlan("strips", team);
    return ScatterStrips(p, strips, team);
  }
  if (WritesMissEveryCache(p)) {
    LogPlan("windows", team);
    if (ScatterByWindows(p, team)) return;
  }
  if (enough_planes && (cached || !p.widened)) {
    LogPlan("planes", team);
    return ScatterPlanes(p, team);
  }
  const int64_t columns = StripColumns(p, updaters, kLeastSharedStripBytes / p.cell_bytes(), p.columns);
  const Workers owners = updaters.Limit(p.planes * CeilDiv(p.columns, columns));
  LogPlan("direct", owners);
  ScatterDirectly(p, columns, owners);
}

}  // namespace aicpu::lib_impl::scatter_elements
