#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {

bool ScatterToCopies(const Job& job) {
  constexpr int64_t kGrain = 4 * kKiB;
  constexpr int64_t kStart = 0;
  const Problem& p = job.p;
  const Team& team = job.plan.team;
  const Pass reduce = Pass::Reduce(job);
  const int64_t rows_per_copy = CeilDiv(p.rows.size, team.count());
  const int64_t copies = CeilDiv(p.rows.size, rows_per_copy);
  for (int64_t plane = 0; plane < p.planes.size(); ++plane) {
    const Steps corner = p.planes.At(plane);
    // The first is y itself.
    const auto cells_of = [&](int64_t copy) {
      return copy == 0 ? job.At(kY, corner) : job.scratch.At(job.plan.cells, copy - 1);
    };
    const bool in_range = team.AllShards(copies, 1, [&](Shard shard) {
      Walker walker(job, shard.slot, Cells::kPacked);
      for (int64_t copy = shard.begin; copy < shard.end; ++copy) {
        if (copy > 0) job.load.Move(cells_of(copy), reduce.loops.identity, {1, {}}, {p.plane_cells(), {{1, 0}}});
        const int64_t row = copy * rows_per_copy;
        const Tile tile{corner.Moved(p.rows.step, row), 1, std::min(rows_per_copy, p.rows.size - row), p.columns.size};
        if (!walker.Scatter(tile, reduce, cells_of(copy))) return false;
      }
      return true;
    });
    if (!in_range) return false;
    team.For(p.plane_cells(), kGrain, [&](Shard shard) {
      for (int64_t copy = 1; copy < copies; ++copy) {
        const int64_t at = shard.begin * p.width;
        reduce.combine_rows({cells_of(0) + at, &kStart, 1, cells_of(copy) + at, &kStart, 1, 1, shard.size()});
      }
    });
  }
  return true;
}

}  // namespace aicpu::lib_impl::scatter_elements
