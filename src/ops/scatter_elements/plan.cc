// Picks a strategy from the problem's sizes.
#include "ops/partition.h"
#include "ops/planning.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// An update takes about as long as moving this many bytes through the cache.
constexpr int64_t kUpdateCost = 32;
// A narrower row or strip spends more time on set-up than on updates.
constexpr int64_t kLeastColumns = 16;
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
  if (p.columns < kLeastColumns || p.indices.elements < kLeastRowUpdates) return false;
  const int64_t rows = p.planes * p.rows;
  for (int64_t row : {int64_t{0}, rows / 2, rows - 1}) {
    const Indices values = IndicesOf(p.indices) + row * p.columns;
    if (values[0] != values[1] || values[0] != values[p.columns / 2] || values[0] != values[p.columns - 1])
      return false;
  }
  return true;
}

// The most columns whose cells fit in cache, or 0 if strips do not pay.
int64_t WidestStrip(const Problem& p) {
  const int64_t fitting = RoundDown(kCacheBytes / (p.length * p.cell_bytes()), kLeastColumns);
  const int64_t long_row = kLongRowBytes / p.cell_bytes();
  if (p.columns <= kLeastColumns) return 0;
  // Where long rows fit, a smaller strip is better: it is nearer to the first-level cache.
  if (fitting >= 2 * long_row) return std::max(2 * long_row, fitting / 16);
  const bool repays_packing = p.widened || p.rows * 8 >= p.length;
  return repays_packing ? fitting : 0;
}

bool WritesMissEveryCache(const Problem& p) {
  return p.plane_bytes() > kPartitionBytes && p.rows * p.columns >= kLeastWindowUpdates &&
         !LandsNearby(IndicesOf(p.indices), p.rows, p.columns, p.columns * p.cell_bytes());
}

// The width that cuts each plane into enough equal strips for the team, with none wider than `widest`.
int64_t StripColumns(const Problem& p, const Workers& team, int64_t widest) {
  const int64_t per_plane = CeilDiv(team.count(), p.planes);
  const int64_t strips = RoundUp(CeilDiv(p.columns, widest), per_plane);
  return std::min(p.columns, RoundUp(CeilDiv(p.columns, strips), kLeastColumns));
}

}  // namespace

void PlanAndScatter(const Problem& p) {
  if (p.dense && p.data.elements <= kFew && p.indices.elements <= kFew) {
    LogPlan("few", p.workers.Limit(1));
    return ScatterFew(p);
  }
  if (p.in_place()) CheckIndicesFirst(p);

  const int64_t update_work = kUpdateCost * p.indices.elements;
  const Workers team = p.workers.Limit((2 * p.data.bytes() + update_work) / kBytesPerThread);
  const Workers updaters = team.Limit(update_work / kBytesPerThread);  // for strategies that copy first
  if (!p.dense) {
    LogPlan("ragged", updaters);
    return ScatterRagged(p, updaters);
  }

  const bool cached = p.plane_bytes() <= kCacheBytes;
  const bool enough_planes = p.planes % team.count() == 0 || p.planes >= 2 * team.count();
  // A cached plane of halves is best widened a tile at a time.
  if (!(p.widened && cached) && RowsLookConstant(p)) {
    LogPlan("rows", team);
    if (ScatterRows(p, team)) return;
  }
  if (const int64_t widest = WidestStrip(p); widest > 0 && !(cached && enough_planes)) {
    LogPlan("strips", team);
    return ScatterStrips(p, StripColumns(p, team, widest), team);
  }
  if (WritesMissEveryCache(p)) {
    LogPlan("windows", team);
    if (ScatterByWindows(p, team)) return;
  }
  if (enough_planes && (cached || !p.widened)) {
    LogPlan("planes", team);
    return ScatterPlanes(p, team);
  }
  LogPlan("direct", updaters);
  ScatterDirectly(p, StripColumns(p, updaters, p.columns), updaters);
}

}  // namespace aicpu::lib_impl::scatter_elements
