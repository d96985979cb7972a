#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

void MakeHoles(const Problem& p, Shard part) {
  VisitVectors(p, [&](auto /*x*/, auto y) {
    if (y.step == 1) {
      std::memset(&y[part.begin], kHole, part.size() * sizeof(y[0]));
    } else {
      for (int64_t i = part.begin; i < part.end; ++i) y[i] = kHole;
    }
  });
}

bool HasNoHole(const Problem& p, Shard part) {
  return VisitVectors(p, [&](auto /*x*/, auto y) {
    if (y.step == 1) return AllInRange(&y[part.begin], part.size(), 0, INT64_MAX);
    int64_t signs = 0;
    for (int64_t i = part.begin; i < part.end; ++i) signs |= y[i];
    return signs >= 0;
  });
}

void MakeHoles(const Problem& p, const Team& team) {
  team.For(p.size(), kGrain, [&](Shard shard) { MakeHoles(p, shard); });
}

bool HasNoHole(const Problem& p, const Team& team) {
  return team.AllShards(p.size(), kGrain, [&](Shard shard) { return HasNoHole(p, shard); });
}

std::optional<Direct> Direct::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  const double work =
      p.size() * (machine.costs.step + AccessTime(p, machine, p.y.width)) + PassesTime(p, machine, 4, /*in_vectors=*/2);
  // Threads that scatter into one cached y would spend their time taking its lines from each other.
  const bool contended = p.spread == Spread::kFar && p.y.bytes <= 2 * machine.caches.last;
  return Direct{contended ? Plan{work} : PlanThreePasses(work, machine, budget)};
}

bool Direct::Run(const Problem& p, const Workspace& workspace) const {
  MakeHoles(p, team);
  const bool in_range = VisitVectors(p, [&](auto x, auto y) {
    return team.AllShards(p.size(), kGrain, [&](Shard shard) { return PlaceEach(p, workspace.machine, shard, x, y); });
  });
  return in_range && HasNoHole(p, team);
}

}  // namespace aicpu::lib_impl::invert_permutation
