#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {

void MakeHoles(const Problem& p, const Team& team) {
  VisitVectors(p, [&](auto /*x*/, auto y) {
    team.For(p.size(), kGrain, [&](Shard shard) {
      if (y.step == 1) {
        std::memset(&y[shard.begin], kHole, shard.size() * sizeof(y[0]));
      } else {
        for (int64_t i = shard.begin; i < shard.end; ++i) y[i] = kHole;
      }
    });
  });
}

bool HasNoHole(const Problem& p, const Team& team) {
  return VisitVectors(p, [&](auto /*x*/, auto y) {
    return team.AllShards(p.size(), kGrain, [&](Shard shard) {
      if (y.step == 1) return AllInRange(&y[shard.begin], shard.size(), 0, INT64_MAX);
      int64_t signs = 0;
      for (int64_t i = shard.begin; i < shard.end; ++i) signs |= y[i];
      return signs >= 0;
    });
  });
}

std::optional<Direct> Direct::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  const double work =
      p.size() * (machine.costs.step + AccessTime(p, machine, p.y.width)) + PassesTime(p, machine, 4, /*in_vectors=*/2);
  // Threads that scatter into one cached y would spend their time taking its lines from each other.
  const bool contended = p.spread == Spread::kFar && p.size() <= machine.caches.share / 4;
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
