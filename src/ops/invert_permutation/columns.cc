#include "ops/invert_permutation/place.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

// Places the columns that begin at x[begin, end). A column goes on in steps of `period`, as far as `bottom`.
template <typename X, typename Y>
[[gnu::noinline]] bool PlaceBlock(X x, uint64_t n, int64_t period, int64_t begin, int64_t end, int64_t bottom, Y y,
                                  bool prefetch) {
  constexpr int64_t kColumnsAhead = 8;
  for (int64_t start = begin; start < std::min(end, bottom); ++start) {
    if (const int64_t later = start + kColumnsAhead; prefetch && later < bottom) {
      PrefetchLine(y.AddressAt(x[later]));
      PrefetchLine(y.AddressAt(x[later]) + kCacheLine);
    }
    if (prefetch && start % kColumnsAhead == 0) {
      for (int64_t i = start; i < bottom; i += period) PrefetchLine(x.AddressAt(i + 8 * kColumnsAhead));
    }
    for (int64_t i = start; i < bottom; i += period) {
      const uint64_t target = x[i];
      if (target >= n) return false;
      Store(&y[target], i);
    }
  }
  return true;
}

}  // namespace

std::optional<Columns> Columns::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.spread != Spread::kTransposed && p.spread != Spread::kCrowded) return std::nullopt;
  const double access = AccessTime(p, machine, p.y.width) * p.y.width / kCacheLine;  // once for each line
  const double work = p.size() * (1.5 * machine.costs.step + access) + PassesTime(p, machine, 4, /*in_vectors=*/2);
  return Columns{PlanThreePasses(work, machine, budget)};
}

// Takes x as a matrix of `period` columns, in blocks. A block is part of a band, which has a cache line's worth of
// rows. Blocks of the same columns follow each other, as their lines of y do.
bool Columns::Run(const Problem& p, const Workspace& workspace) const {
  constexpr int64_t kMaxBlockColumns = 1024;  // their lines of y are still cached when the next band comes
  const Machine& machine = workspace.machine;
  const bool prefetch = p.y.bytes > 2 * machine.caches.own && machine.WorthPrefetchingStores(p.y.bytes);
  const int64_t n = p.size();
  const int64_t band = kCacheLine / p.y.width * p.period;
  const int64_t bands = CeilDiv(n, band);
  const int64_t block_columns = CeilDiv(p.period, CeilDiv(p.period, kMaxBlockColumns));
  MakeHoles(p, team);
  const bool in_range = team.AllUnits(bands * CeilDiv(p.period, block_columns), [&](int64_t block, int /*slot*/) {
    const int64_t first = block / bands * block_columns;
    const int64_t last = std::min(p.period, first + block_columns);
    const int64_t top = block % bands * band;
    const auto place = [&](auto x, auto y) {
      return PlaceBlock(x, n, p.period, top + first, top + last, std::min(n, top + band), y, prefetch);
    };
    return VisitVectors(p, [&](auto x, auto y) { return WithKnownSteps(x, y, place); });
  });
  return in_range && HasNoHole(p, team);
}

}  // namespace aicpu::lib_impl::invert_permutation
