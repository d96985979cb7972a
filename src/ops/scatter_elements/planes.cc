#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {

std::optional<Planes> Planes::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  // With nothing to copy or to widen, this would be Direct.
  if (p.in_place && !p.accumulator.wide) return std::nullopt;
  constexpr int64_t kGroupsPerThread = 8;
  const int64_t plane_bytes = p.plane_cells() * p.accumulator.cell_bytes;
  const int64_t most = budget.threads == 1 ? p.planes.size() : p.planes.size() / (kGroupsPerThread * budget.threads);
  const int64_t least = std::max<int64_t>(std::min(PlanesThatShareLines(p), machine.caches.own / plane_bytes), 1);
  const auto in_groups_of = [&](int64_t bytes) {
    Planes plan;
    const int64_t planes = std::max(least, std::min(bytes / plane_bytes, most));
    plan.PlanTiles(estimates, machine, budget, {planes, p.columns.size}, /*must_stage=*/false);
    return plan;
  };
  // Small planes go in groups, such that one and the next stay in the first-level cache, in data and in y. Streaming
  // out a group as short as the read-ahead prefetches all of the next, so that memory never waits for the updates.
  const Planes plan = in_groups_of(machine.caches.first_level / 4);
  return plan.streams ? in_groups_of(kReadAhead) : plan;
}

}  // namespace aicpu::lib_impl::scatter
