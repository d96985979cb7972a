#include "ops/sparse_reshape/plan.h"

#include "ops/sparse_reshape/rows.h"

namespace aicpu::lib_impl::sparse_reshape {

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kCoordinatesPerThread = 32 * kKiB;  // read or written; each takes a cycle or two
  constexpr int64_t kMaxStreamedRank = 8;               // a block of wider rows would crowd the first-level cache
  const int64_t in_bytes = p.rows * p.from_rank * p.width;
  const int64_t out_bytes = p.rows * p.to_rank * p.width;

  Plan plan;
  // A vector of 16 bytes takes about as long as one coordinate.
  const int64_t bytes_per_thread = kCoordinatesPerThread * (p.vectors ? 16 : p.width);
  plan.team = budget.Take((in_bytes / 2 + out_bytes / 2) / (bytes_per_thread / 2));
  if (p.dense_output && p.to_rank <= kMaxStreamedRank && !budget.thrifty())
    plan.streaming = {machine, plan.team, in_bytes, out_bytes};
  if (plan.streaming.any()) plan.staged = plan.scratch.Add(kBlockColumnBytes * p.to_rank, plan.team.count());
  plan.name = p.vectors ? "vectors" : "scalars";
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::sparse_reshape
