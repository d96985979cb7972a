#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

std::optional<Marked> Marked::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.spread != Spread::kNear) return std::nullopt;  // each value would miss the cache twice
  const double work = p.size() * 2 * machine.costs.step + PassesTime(p, machine, 2 + 3.0 / p.x.width);
  Marked plan{PlanThreePasses(work, machine, budget)};
  plan.marks = plan.scratch.Add(p.size());
  return plan;
}

bool Marked::Run(const Problem& p, const Workspace& workspace) const {
  char* const reached = workspace.scratch.At(marks);
  team.For(p.size(), kGrain, [&](Shard shard) { std::memset(reached + shard.begin, 0, shard.size()); });
  const auto place = [&](Shard shard) {
    return VisitVectors(p, [&](auto x, auto y) { return PlaceEach(p, workspace.machine, shard, x, y, reached); });
  };
  const auto has_no_hole = [&](Shard shard) { return std::memchr(reached + shard.begin, 0, shard.size()) == nullptr; };
  return team.AllShards(p.size(), kGrain, place) && team.AllShards(p.size(), kGrain, has_no_hole);
}

}  // namespace aicpu::lib_impl::invert_permutation
