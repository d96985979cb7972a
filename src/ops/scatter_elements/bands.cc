#include <algorithm>

#include "ops/indexed/loops/segment_sums.h"
#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {
namespace {

bool HasOneOldValue(const Problem& p) { return p.columns.step[kData] == 0 && p.rows.step[kData] == 0; }

// The loop that makes the bands in one pass, or null if there is none for this problem.
SegmentLoop OnePassLoop(const Problem& p) {
  if (!p.gather || p.reduction != Reduction::kAdd || p.planes.size() > 1) return nullptr;
  const Steps& rows = p.rows.step;
  const Steps& columns = p.columns.step;
  const bool dense_rows = columns[kY] == 1 && columns[kUpdates] == 1 && (columns[kData] == 1 || HasOneOldValue(p));
  const bool dense_edges =
      rows[kIndices] == 1 && rows[kSourceIndices] == 1 && (!p.weighted || (rows[kWeights] == 1 && p.weight_step == 0));
  const bool of_int64 = p.index_type == DT_INT64 && p.gather->index_type == DT_INT64;
  // It visits every row, which in place pays only if most get an update.
  const bool pays = p.columns.size * p.width >= kSummedVector && (!p.in_place || p.rows.size >= p.length);
  return dense_rows && dense_edges && of_int64 && pays ? SegmentLoopFor(p.dtype) : nullptr;
}

bool SumSegments(const Job& job, const Bands& plan, SegmentLoop sum) {
  const Problem& p = job.p;
  const Steps corner = p.planes.At(0);
  Segments segments = {};
  segments.y = {job.At(kY, corner), p.rows.step[kY]};
  segments.old_values = {job.At(p.in_place ? kY : kData, corner), p.rows.step[kData]};
  segments.one_old_value = HasOneOldValue(p);
  segments.include_self = p.include_self;
  segments.columns = p.columns.size;
  segments.edges = p.rows.size;
  segments.targets = job.scatter[kIndices].as<int64_t>();
  segments.sources = job.scatter[kSourceIndices].as<int64_t>();
  segments.source_range = p.gather->range;
  segments.source = {job.At(kUpdates, corner), p.gather->row_step};
  if (p.weighted) segments.weights = job.At(kWeights, corner);
  // In whatever order the targets are, each edge goes to some band, which refuses it unless it belongs there.
  const auto first_edge_of = [&](int64_t row) {
    return row == 0 ? 0 : row == p.length ? segments.edges : FirstIndexFrom(row, segments.targets, segments.edges);
  };
  return plan.team.AllShards(p.length, plan.size.band_rows, [&](Shard rows) {
    SegmentRange band{0, rows.begin, 0, first_edge_of(rows.begin)};
    while (band.end_row < rows.end) {
      const int64_t end_row = std::min(rows.end, band.end_row + plan.size.band_rows);
      band = {band.end_row, end_row, band.end_edge, first_edge_of(end_row)};
      if (band.end_edge < band.first_edge || !sum(segments, band)) return false;
    }
    return true;
  });
}

}  // namespace

// A band stays in a core's own cache beside the updates that pass through it. There are enough bands that threads can
// even out those which get more updates.
TileSize Bands::SizeFor(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kBandsPerThread = 16;
  TileSize size{p.InterleavedPlanes(), p.columns.size};
  const int64_t row_bytes = size.planes * size.columns * p.accumulator.cell_bytes;
  const int64_t bands = CeilDiv(kBandsPerThread * budget.threads, p.planes.size() / size.planes);
  size.band_rows = std::max<int64_t>(std::min(machine.caches.own / 4 / row_bytes, p.length / bands), 1);
  return size;
}

std::optional<Bands> Bands::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (!p.sorted) return std::nullopt;
  Bands plan;
  plan.PlanTiles(estimates, machine, budget, SizeFor(p, machine, budget), /*must_stage=*/false);
  if (OnePassLoop(p) != nullptr) {  // which needs no buffers
    plan.streams = false;
    plan.scratch = {};
  }
  return plan;
}

bool Bands::IsWorthTrying(const Scatter& scatter, const Problem& p) {
  constexpr int64_t kSamples = 16;
  if (p.in_place || p.rows.size < 4 * kLongestBlock || OnePassLoop(p) == nullptr) return false;
  const auto* const targets = scatter[kIndices].as<int64_t>();
  const int64_t gap = (p.rows.size - 1) / kSamples;
  for (int64_t k = 0, back = p.rows.size - 1; k < kSamples; ++k, --back) {
    if (targets[k] > targets[k + 1] || targets[back - 1] > targets[back] || targets[k * gap] > targets[(k + 1) * gap])
      return false;
  }
  return targets[0] >= 0;
}

bool Bands::Run(const Job& job) const {
  const SegmentLoop sum = OnePassLoop(job.p);
  return sum != nullptr ? SumSegments(job, *this, sum) : TiledPlan::Run(job);
}

}  // namespace aicpu::lib_impl::scatter
