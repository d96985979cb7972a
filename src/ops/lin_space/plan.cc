#include "ops/lin_space/plan.h"

namespace aicpu::lib_impl::lin_space {

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kIntegersPerThread = 32 * kKiB;  // they take about a cycle each, whatever their width
  const bool integers = kIntegerTypes.Has(p.dtype);
  const bool halves = kHalfTypes.Has(p.dtype);
  const int64_t width = p.dtype == DT_DOUBLE || integers ? 8 : 4;  // at most, as computed

  Plan plan;
  plan.block = budget.Shrunk(kBlock, kCacheLine);
  const int64_t block_bytes = std::min(p.count, plan.block) * width;
  plan.team = budget.Take(p.count / (integers ? kIntegersPerThread : kBytesPerThread / width));
  if (p.dense && !integers && !halves) plan.streaming = {machine, plan.team, 0, p.count * width};
  plan.prefetch = p.dense && !halves && p.count * InfoOf(p.dtype).width > machine.caches.own;
  if (halves) plan.computed = plan.scratch.Add(block_bytes, plan.team.count());
  if (!p.dense) plan.staged = plan.scratch.Add(block_bytes, plan.team.count());
  plan.name = integers ? "integers" : "floats";
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::lin_space
