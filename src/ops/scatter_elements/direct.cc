#include "ops/indexed/owners.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {
namespace {

// Cuts the planes into equal strips for so many threads, as far as that leaves them wide enough. Strips share the work
// evenly even if it all goes to one row.
int64_t StripColumns(const Problem& p, int64_t threads_per_plane) {
  constexpr int64_t kMultiple = 16;  // whole vectors
  const int64_t column_bytes = std::clamp<uint64_t>(Magnitude(p.columns.step[kY]), 1, kCacheLine) * p.width;
  const int64_t least_bytes = p.by_rows() ? kLongRunBytes : kLeastSharedBytes;
  const int64_t strips = std::clamp<int64_t>(p.columns.size * column_bytes / least_bytes, 1, threads_per_plane);
  return std::min(p.columns.size, RoundUp(CeilDiv(p.columns.size, strips), kMultiple));
}

Direct WithTiles(const Estimates& estimates, const Machine& machine, const Budget& budget, TileSize size) {
  const Problem& p = estimates.problem();
  Direct plan;
  plan.size = size;
  plan.walk.owners = size.owners;
  plan.walk.planes_ahead = PlanesAhead(estimates, machine, size, /*loads_tiles=*/false);
  const int64_t tiles = CeilDiv(p.planes.size(), size.planes) * CeilDiv(p.columns.size, size.columns);
  const int64_t within = estimates.BytesOf(kY) / tiles / size.owners;
  double work = estimates.Reading(size.columns) + estimates.Updating(size.columns, within, CellLayout::kAsInY) +
                estimates.ColdCells(within, plan.walk.planes_ahead > 0) + tiles * 60 * machine.costs.step;
  if (size.owners > 1) {
    // Each owner reads all the indices to find its rows, whose updates then no longer follow each other.
    const double rows = static_cast<double>(p.update_count()) / size.columns * (p.include_self ? 1 : 2);
    work += (size.owners - 1) * estimates.Pass(kIndices, size.columns) + size.owners * rows * 1.6 * machine.costs.step;
    work += rows * estimates.SavedUndecoded(size.columns);
    // Two owners write to the lines at the ends of a group of rows, and a small plane has short groups.
    const double group_bytes = static_cast<double>(p.width << Owner(p, 0, size.owners).group_shift);
    work += rows * 20 * machine.costs.step * std::min(2 * kCacheLine / group_bytes, 1.0);
    if (!p.gather) work += rows * estimates.FindingRow(size.columns * p.width, estimates.traffic()) / 2;
  }
  plan.team = TeamFor(work, machine, budget).Limit(tiles * size.owners);

  // An update to a line that another core has just written costs as much as copying several lines. So if y stays in
  // the cores' own caches and gets many updates, only the threads that update it copy it.
  plan.copiers = CopiersFor(estimates, machine, budget);
  const bool many_updates = p.update_count() * 256 > p.cell_count();
  if (many_updates && p.y_bytes() <= 4 * machine.caches.own) plan.copiers = plan.copiers.Limit(plan.team.count());

  plan.time = CopyingTime(estimates, machine, plan.copiers) + TimeOf(work, plan.team, machine, tiles * size.owners);
  // No copy has just brought a plane's cells into the cache, and nothing else may be prefetching them.
  const bool hardware_prefetches = p.plane_cells() * p.width < kLeastPrefetchedPlane && !machine.store_misses_queue_up;
  const bool cold =
      plan.walk.planes_ahead == 0 && !hardware_prefetches && p.planes.size() > 1 && p.y_bytes() > machine.caches.own;
  plan.walk.prefetch_cells = (cold || !p.nearby) && machine.WorthPrefetchingStores(cold ? p.y_bytes() : within);
  plan.walk.Reserve(p, plan.team.count(), plan.scratch);
  return plan;
}

}  // namespace

std::optional<Direct> Direct::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (p.accumulator.wide) return std::nullopt;
  // Planes with few updates go in groups, so that a block can span several.
  const int64_t indices_per_plane = p.rows.size * (p.by_rows() ? 1 : p.columns.size);
  TileSize size;
  size.planes = std::max(PlanesThatShareLines(p), std::min(CeilDiv(8 * kLongestBlock, indices_per_plane),
                                                           p.planes.size() / (8 * budget.threads)));
  // Starting a tile costs as much as adding several KiB of rows.
  const int64_t worth_a_tile = CeilDiv(32 * kKiB, p.rows.size * (p.columns.size * p.width + int64_t{sizeof(int64_t)}));
  if (p.by_rows()) size.planes = std::max(size.planes, std::min(worth_a_tile, p.planes.size()));
  const int64_t threads_per_plane = CeilDiv(budget.threads, CeilDiv(p.planes.size(), size.planes));
  size.columns = StripColumns(p, threads_per_plane);

  std::optional<Direct> best = WithTiles(estimates, machine, budget, size);
  // Threads that are still idle can share out the rows.
  const int64_t idle = p.by_rows() ? threads_per_plane / CeilDiv(p.columns.size, size.columns) : 1;
  for (size.owners = idle; size.owners > 1; size.owners /= 2) {
    KeepBetter(best, WithTiles(estimates, machine, budget, size), budget);
  }
  return best;
}

bool Direct::Run(const Job& job) const {
  CopyData(job, copiers);
  return TiledPlan::Run(job, /*old_values=*/kY);
}

}  // namespace aicpu::lib_impl::scatter
