#include "ops/invert_permutation/plan.h"

namespace aicpu::lib_impl::invert_permutation {
namespace {

constexpr int64_t kPositionBytes = sizeof(int32_t);

// Sorting costs about as much as a miss to a slow last cache, but any number of threads can share it.
bool WorthWindows(const Problem& p, const Machine& machine, const Team& team) {
  constexpr int64_t kMostValues = int64_t{1} << 30;  // with more, a segment has too few for each window
  constexpr int kManyThreads = 8;
  const int64_t cached = machine.caches.share / kPositionBytes;
  if (p.count > kMostValues) return false;
  if (p.count * p.width > machine.caches.last) return true;
  if (p.count <= cached / 4) return false;  // too few windows to share out
  if (!machine.last_cache_is_slow) return team.count() >= kManyThreads;
  return p.count > cached || p.count * team.count() > 2 * cached;
}

}  // namespace

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kValuesPerThread = 16 * kKiB;  // each takes about a nanosecond, or half that in order
  const Caches& caches = machine.caches;
  const int64_t bytes = p.count * p.width;
  const bool far = p.spread == Spread::kFar;
  const bool in_order = p.spread == Spread::kNear && p.period == 0;
  // Threads that scatter into one cached y would spend their time taking its lines from each other.
  const bool contended = far && p.count <= caches.share / kPositionBytes;

  Plan plan;
  const auto choose = [&](Strategy strategy, const char* name) {
    plan.strategy = strategy;
    plan.name = name;
  };
  plan.team = budget.Take(p.count / (in_order ? 2 * kValuesPerThread : kValuesPerThread));
  plan.y_is_a_copy = p.width == kPositionBytes && p.dense_output;
  if (!budget.thrifty() && far && WorthWindows(p, machine, plan.team)) {
    choose(Strategy::kWindows, "windows");
    const int64_t windows = CeilDiv(p.count, kWindowCells);
    plan.team = plan.team.Limit(windows);
    plan.prefetch = machine.store_misses_queue_up;
    plan.entries = plan.scratch.Add(p.count * kPositionBytes + 2 * kCacheLine);  // read past the end, to prefetch
    plan.starts = plan.scratch.Add((windows + 1) * windows * kPositionBytes);
    plan.fills = plan.scratch.Add(windows * kPositionBytes, plan.team.count());
    plan.copies = plan.scratch.Add(kWindowCells * kPositionBytes, plan.team.count());
  } else if (!budget.thrifty() && contended && (plan.team.count() > 1 || (!plan.y_is_a_copy && bytes > caches.own))) {
    choose(Strategy::kCopies, "copies");
    // No more of them than fit in twice the output.
    plan.team = plan.team.Limit(p.width == kPositionBytes && !plan.y_is_a_copy ? 2 : kMaxCopies);
    plan.prefetch = machine.WorthPrefetchingStores(p.count * kPositionBytes);
    plan.copies = plan.scratch.Add(p.count * kPositionBytes, plan.team.count() - (plan.y_is_a_copy ? 1 : 0));
  } else if (!budget.thrifty() && in_order && bytes > (plan.y_is_a_copy ? caches.share : caches.own)) {
    choose(Strategy::kMarked, "marked");
    plan.marks = plan.scratch.Add(p.count);
  } else {
    choose(Strategy::kDirect, "direct");
    if (contended) plan.team = {};
    plan.prefetch =
        (p.spread != Spread::kNear || (p.period > 0 && bytes > 2 * caches.own)) && machine.WorthPrefetchingStores(bytes);
    plan.period = p.period;
  }
  return plan;
}

}  // namespace aicpu::lib_impl::invert_permutation
