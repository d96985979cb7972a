#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {

std::optional<Copies> Copies::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  const bool extreme = p.reduction == Reduction::kMin || p.reduction == Reduction::kMax;
  const bool any_order = extreme || (kIntegerTypes.Has(p.dtype) && p.reduction != Reduction::kNone);
  // Merging would turn a bool that gets no update into 0 or 1.
  if (!any_order || p.dtype == DT_BOOL || p.accumulator.wide || !p.include_self || !p.HasDensePlanes(kY)) {
    return std::nullopt;
  }
  const int64_t planes = p.planes.size();
  const int64_t plane_bytes = p.plane_cells() * p.width;
  const double updating =
      (estimates.Reading(p.columns.size) + estimates.Updating(p.columns.size, plane_bytes, CellLayout::kPacked)) /
      planes;
  // Each further copy is filled, and then read by other cores.
  const double each_copy = 5 * machine.PassTime(plane_bytes, std::max(estimates.traffic(), machine.caches.share));

  Copies plan;
  plan.team = TeamFor(updating, machine, budget).Limit(std::min<double>(updating / each_copy + 1, p.rows.size));
  const int copies = plan.team.count() - 1;
  if (copies == 0) return std::nullopt;
  const double merging = TimeOf(copies * each_copy, plan.team, machine);
  plan.time = CopyingTime(estimates, machine, plan.team) + planes * (TimeOf(updating, plan.team, machine) + merging);
  plan.copies = plan.scratch.Add(plane_bytes, copies);
  plan.walk.layout = CellLayout::kPacked;
  plan.walk.Reserve(p, plan.team.count(), plan.scratch);
  return plan;
}

bool Copies::Run(const Job& job) const {
  constexpr int64_t kGrain = 4 * kKiB;
  constexpr int64_t kStart = 0;
  const Problem& p = job.p;
  const Mover mover = Mover::Copying(p.width, job.machine);
  const RowLoop merge = RowLoopFor(p.dtype, p.reduction);
  const int64_t rows_per_part = CeilDiv(p.rows.size, team.count());
  const int64_t parts = CeilDiv(p.rows.size, rows_per_part);
  CopyData(job, team);
  for (int64_t plane = 0; plane < p.planes.size(); ++plane) {
    const Steps corner = p.planes.At(plane);
    // The first part of the rows goes into y itself.
    const auto cells_of = [&](int64_t part) {
      return part == 0 ? job.At(kY, corner) : job.scratch.At(copies, part - 1);
    };
    const bool in_range = team.AllShards(parts, 1, [&](Shard shard) {
      return WithWalker(job, walk, shard.slot, [&](Walker& walker) {
        for (int64_t part = shard.begin; part < shard.end; ++part) {
          if (part > 0) mover.Move(cells_of(part), p.accumulator.identity, {1, {}}, {p.plane_cells(), {{1, 0}}});
          const int64_t row = part * rows_per_part;
          const Tile tile = Tile::OfRows(p, corner, row, std::min(rows_per_part, p.rows.size - row));
          if (!walker.Reduce(tile, cells_of(part), /*counts=*/nullptr)) return false;
        }
        return true;
      });
    });
    if (!in_range) return false;
    team.For(p.plane_cells(), kGrain, [&](Shard shard) {
      const int64_t at = shard.begin * p.width;
      for (int64_t part = 1; part < parts; ++part) {
        merge({cells_of(0) + at, &kStart}, {cells_of(part) + at, &kStart}, 1, shard.size());
      }
    });
  }
  return true;
}

}  // namespace aicpu::lib_impl::scatter
