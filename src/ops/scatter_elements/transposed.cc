#include "ops/scatter_elements/strategies.h"
#include "simd/transpose.h"

namespace aicpu::lib_impl::scatter {

std::optional<Transposed> Transposed::Propose(const Estimates& estimates, const Machine& machine,
                                              const Budget& budget) {
  const Problem& p = estimates.problem();
  constexpr int64_t kLeastRowBytes = 32;
  const Loop<kTensors>& planes = p.planes.innermost();
  const int64_t least = std::max<int64_t>(kLeastRowBytes / p.accumulator.cell_bytes, 2);
  if (p.columns.size > 1 || planes.step[kIndices] != 0 || planes.size < least) return std::nullopt;

  // A tile fills the first-level cache, or else a line of each row, if that leaves the threads enough tiles.
  const int64_t plane_bytes = p.length * p.accumulator.cell_bytes;
  const int64_t fitting =
      std::max(machine.caches.first_level / 2 / plane_bytes, std::min(2 * least, machine.caches.own / plane_bytes));
  const int64_t shared = CeilDiv(planes.size, CeilDiv(budget.threads, p.planes.size() / planes.size));
  const int64_t columns = std::max(RoundDown(std::min(fitting, shared), least), least);

  const Problem joined = p.WithPlanesAsColumns();
  Transposed plan;
  plan.PlanTiles(Estimates(joined, machine), machine, budget, {1, columns}, /*must_stage=*/true);
  // The cells are transposed on their way in and out: in vectors, unless they are wide or a plane is shorter than one.
  const bool in_vectors = p.width <= kWidestTransposed && p.length * p.width >= kSquareBytes;
  plan.time += p.cell_count() * machine.costs.step * (in_vectors ? 0.5 : 2) / plan.team.count();
  return plan;
}

bool Transposed::Run(const Job& job) const {
  return TiledPlan::Run({job.scatter, job.p.WithPlanesAsColumns(), job.machine, job.scratch});
}

}  // namespace aicpu::lib_impl::scatter
