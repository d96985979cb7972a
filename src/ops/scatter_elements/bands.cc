#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {

// A band stays in a core's own cache beside the updates that pass through it. There are enough bands that threads can
// even out those which get more updates.
TileSize Bands::SizeFor(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kBandsPerThread = 16;
  TileSize size{p.InterleavedPlanes(), p.columns.size};
  const int64_t row_bytes = size.planes * size.columns * p.accumulator.cell_bytes;
  const int64_t bands = CeilDiv(kBandsPerThread * budget.threads, p.planes.size() / size.planes);
  size.band_rows = std::max<int64_t>(std::min(machine.caches.own / 4 / row_bytes, p.length / bands), 1);
  return size;
}

std::optional<Bands> Bands::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (!p.sorted) return std::nullopt;
  Bands plan;
  plan.PlanTiles(estimates, machine, budget, SizeFor(p, machine, budget), /*must_stage=*/false);
  return plan;
}

}  // namespace aicpu::lib_impl::scatter
