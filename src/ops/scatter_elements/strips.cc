#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {

std::optional<Strips> Strips::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  constexpr int64_t kMultiple = 16;  // whole vectors
  if (p.columns.size <= kMultiple) return std::nullopt;
  // In place, packing all the cells cannot pay for a few updates. Such a call is short, and pricing strips would show.
  constexpr int64_t kMostCellsPerUpdate = 64;
  if (p.in_place && !p.accumulator.wide && p.cell_count() / kMostCellsPerUpdate > p.update_count()) return std::nullopt;
  std::optional<Strips> best;
  for (int64_t strips = 2; strips < 2 * CeilDiv(p.columns.size, kMultiple); strips *= 2) {
    const int64_t columns = RoundUp(CeilDiv(p.columns.size, strips), kMultiple);
    // The hardware does not prefetch short rows of y, and they may crowd a few cache sets, so they are packed.
    const bool short_rows = columns * p.width < kLongRunBytes;
    if (p.in_place && !short_rows && !p.accumulator.wide) continue;  // this would be Direct
    Strips plan;
    plan.PlanTiles(estimates, machine, budget, {1, columns}, short_rows);
    KeepBetter(best, plan, budget);
    if (p.length * columns * p.accumulator.cell_bytes < machine.caches.first_level && strips >= budget.threads) break;
  }
  return best;
}

}  // namespace aicpu::lib_impl::scatter
