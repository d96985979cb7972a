#include "ops/sparse_reshape/plan.h"

#include "ops/sparse_reshape/rows.h"

namespace aicpu::lib_impl::sparse_reshape {

Plan MakePlan(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kCoordinatesPerThread = 32 * kKiB;  // read or written; each takes a cycle or two
  const auto [least_rank, greatest_rank] = std::minmax(p.from_rank, p.to_rank);
  const int64_t in_bytes = p.rows * p.from_rank * p.width;
  const int64_t out_bytes = p.rows * p.to_rank * p.width;

  Plan plan;
  plan.vectors = p.rows >= kBlockRows && least_rank >= 1 && greatest_rank <= kMaxVectorRank &&
                 p.size <= (p.width == 4 ? kMaxVectorSize<int32_t> : kMaxVectorSize<int64_t>);
  // A vector of 16 bytes takes about as long as one coordinate.
  const int64_t bytes_per_thread = kCoordinatesPerThread * (plan.vectors ? 16 : p.width);
  plan.team = budget.Take((in_bytes / 2 + out_bytes / 2) / (bytes_per_thread / 2));
  if (p.dense_output && p.to_rank <= kMaxUnrolledRank && !budget.thrifty())
    plan.streaming = {machine, plan.team, in_bytes, out_bytes};
  plan.block_rows = budget.Shrunk(
      greatest_rank <= kMaxUnrolledRank ? kBlockRows : CeilDiv(kBlockRows * kMaxUnrolledRank, greatest_rank));

  const int64_t column_bytes = std::min(plan.block_rows, p.rows) * p.width;
  if (!p.dense_input) plan.old_rows = plan.scratch.Add(column_bytes * p.from_rank, plan.team.count());
  if (!p.dense_output || plan.streaming.any())
    plan.new_rows = plan.scratch.Add(column_bytes * p.to_rank, plan.team.count());
  plan.name = plan.vectors ? "vectors" : "scalars";
  plan.streams = plan.streaming.any();
  return plan;
}

}  // namespace aicpu::lib_impl::sparse_reshape
