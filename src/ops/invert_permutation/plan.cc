#include "ops/invert_permutation/plan.h"

namespace aicpu::lib_impl::invert_permutation {

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kValuesPerThread = 16 * kKiB;  // each takes about a nanosecond, or half that in order
  constexpr int64_t kPositionBytes = sizeof(int32_t);
  const Caches& caches = machine.caches;
  const int64_t bytes = p.count * p.width;
  const bool in_order = !p.scattered && p.period == 0;
  // Threads that scatter into one cached y would spend their time taking its lines from each other.
  const bool contended = p.scattered && p.count <= caches.share / kPositionBytes;

  Plan plan;
  const auto choose = [&](Strategy strategy, const char* name) {
    plan.strategy = strategy;
    plan.name = name;
  };
  plan.team = budget.Take(p.count / (in_order ? 2 * kValuesPerThread : kValuesPerThread));
  if (!p.dense_output) {
    choose(Strategy::kStrided, "strided");
    if (contended) plan.team = {};
  } else if (!budget.thrifty() && p.scattered && bytes > caches.last && p.count <= UINT32_MAX) {
    choose(Strategy::kWindows, "windows");
    const int writers = plan.team.count();
    plan.partition = {p.count, p.width, kPositionBytes, writers, CeilDiv(p.count, writers), caches, plan.scratch};
  } else if (!budget.thrifty() && contended && plan.team.count() > 1) {
    choose(Strategy::kCopies, "copies");
    plan.team = plan.team.Limit(kMaxCopies);
    plan.fetch = machine.WorthFetchingStores(p.count * kPositionBytes);
    // An int32 y serves as one of the copies.
    plan.copies = plan.scratch.Add(p.count * kPositionBytes, plan.team.count() - (p.width == kPositionBytes ? 1 : 0));
  } else if (!budget.thrifty() && in_order && p.width == 8 && bytes > caches.last / 2) {
    choose(Strategy::kMarked, "marked");
    plan.marks = plan.scratch.Add(p.count);
  } else {
    choose(Strategy::kDirect, "direct");
    if (contended) plan.team = {};
    plan.fetch = p.scattered && machine.WorthFetchingStores(bytes);
    plan.period = p.period;
  }
  return plan;
}

}  // namespace aicpu::lib_impl::invert_permutation
