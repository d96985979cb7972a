#include <cstring>

#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {
namespace {

constexpr int64_t kMostBands = 1024;  // a thread writes to the ends of all of their lists at once

// How many elements the weights of one edge span, from the first on. It is negative if they go backwards.
int64_t WeightsPerEdge(const Problem& p) {
  if (!p.weighted) return 0;
  if (p.planes.At(0)[kWeights] != 0) return -1;  // some loop was turned round, as y is reversed too
  int64_t last = (p.columns.size - 1) / p.weight_run * p.weight_step;
  for (int level = 0; level < p.planes.depth() && last >= 0; ++level) {
    const int64_t step = p.planes[level].step[kWeights];
    last = step < 0 ? step : last + (p.planes[level].size - 1) * step;
  }
  return last < 0 ? -1 : last + 1;
}

// The problem once its edges have been copied into lists of their own.
Problem OnLists(Problem p) {
  p.index_type = p.gather->index_type = DT_INT32;
  p.index_width = sizeof(int32_t);
  p.rows.step[kIndices] = p.rows.step[kSourceIndices] = 1;
  p.rows.step[kWeights] = WeightsPerEdge(p);
  return p;
}

// Reads the rows that one of the two indices picks, for a block of edges at a time. They are null if one is bad.
class EdgeReader {
 public:
  EdgeReader(const Job& job, Tensor tensor, IndexRange range, IndexDecoder::Buffers& buffers)
      : decoder_(job.scatter[tensor].dtype, range, job.machine, buffers),
        first_(job.scatter[tensor].as<char>()),
        pitch_(job.p.rows.step[tensor] * job.scatter[tensor].width) {
    BlockShape indices;
    BlockShape zeros;
    indices.loops.AddInnermost({kLongestBlock, {{job.p.rows.step[tensor]}}});
    zeros.loops.AddInnermost({kLongestBlock, {{0}}});
    decoder_.Aim(indices, zeros, /*row_step=*/1);
  }

  const int64_t* RowsOf(int64_t first_edge, int64_t count) {
    return decoder_.Decode(first_ + first_edge * pitch_, count);
  }

 private:
  IndexDecoder decoder_;
  const char* first_;
  int64_t pitch_;
};

// to[places[k]] = from[k], for runs of `bytes` that lie `pitch` apart in `from`.
void PlaceWeights(char* to, const char* from, int64_t pitch, int64_t bytes, const int64_t* places, int64_t count) {
  const auto place = [&](auto size) {
    for (int64_t k = 0; k < count; ++k) {
      PrefetchLine(AddressOf(to + places[k] * size) + kCacheLine);
      std::memcpy(to + places[k] * size, from + k * pitch, size);
    }
  };
  bytes == sizeof(float) ? place(std::integral_constant<int64_t, sizeof(float)>()) : place(bytes);
}

// A stable counting sort by band. Each thread takes a part of the edges, and has counters of its own.
bool SortEdges(const Job& job, const Buckets& plan) {
  const Problem& p = job.p;
  const int64_t edges = p.rows.size;
  const int64_t parts = plan.team.count();
  const int64_t part_edges = CeilDiv(edges, parts);
  const int shift = CeilLog2(plan.size.band_rows);
  // Calls visit(first edge, count, their rows, the reader of their source rows, the part's counters) for each block.
  const auto for_each_block = [&](const auto& visit) {
    return plan.team.AllUnits(parts, [&](int64_t part, int /*slot*/) {
      auto& buffers = *job.scratch.At<RowWalker::Buffers>(plan.walk.buffers, part);
      EdgeReader targets(job, kIndices, p.range, buffers.indices);
      EdgeReader sources(job, kSourceIndices, p.gather->range, buffers.source_indices);
      const int64_t end = std::min(edges, (part + 1) * part_edges);
      for (int64_t first = part * part_edges; first < end; first += kLongestBlock) {
        const int64_t count = std::min(kLongestBlock, end - first);
        const int64_t* const rows = targets.RowsOf(first, count);
        if (rows == nullptr || !visit(first, count, rows, sources, job.scratch.At<int64_t>(plan.counters, part)))
          return false;
      }
      return true;
    });
  };

  const int64_t bands = plan.size.PartsOf(p);
  for (int64_t part = 0; part < parts; ++part) std::fill_n(job.scratch.At<int64_t>(plan.counters, part), bands, 0);
  const auto count_them = [shift](int64_t /*first*/, int64_t count, const int64_t* rows, EdgeReader& /*sources*/,
                                  int64_t* counters) {
    for (int64_t k = 0; k < count; ++k) ++counters[rows[k] >> shift];
    return true;
  };
  if (!for_each_block(count_them)) return false;
  for (int64_t band = 0, total = 0; band < bands; ++band) {
    for (int64_t part = 0; part < parts; ++part) {
      int64_t& counter = job.scratch.At<int64_t>(plan.counters, part)[band];
      total += std::exchange(counter, total);
    }
  }

  auto* const sorted_rows = job.scratch.At<int32_t>(plan.rows);
  auto* const sorted_sources = job.scratch.At<int32_t>(plan.source_rows);
  return for_each_block(
      [=, &job, &p, &plan](int64_t first, int64_t count, const int64_t* rows, EdgeReader& sources, int64_t* next) {
        const int64_t* const source_rows = sources.RowsOf(first, count);
        if (source_rows == nullptr) return false;
        int64_t places[kLongestBlock];
        // A loop of its own, or each load of a counter would wait for the addresses of the stores below.
        for (int64_t k = 0; k < count; ++k) places[k] = next[rows[k] >> shift]++;
        for (int64_t k = 0; k < count; ++k) {
          const int64_t place = places[k];
          if (place >= edges) return false;  // another thread has changed the indices since they were counted
          // The hardware cannot follow so many lists.
          PrefetchLine(AddressOf(sorted_rows + place) + kCacheLine);
          PrefetchLine(AddressOf(sorted_sources + place) + kCacheLine);
          sorted_rows[place] = static_cast<int32_t>(rows[k]);
          sorted_sources[place] = static_cast<int32_t>(source_rows[k]);
        }
        if (!p.weighted) return true;
        const int64_t pitch = p.rows.step[kWeights] * p.width;
        PlaceWeights(job.scratch.At(plan.weights), job.scatter[kWeights].as<char>() + first * pitch, pitch,
                     WeightsPerEdge(p) * p.width, places, count);
        return true;
      });
}

}  // namespace

std::optional<Buckets> Buckets::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (!p.gather || p.sorted || std::max(p.length, p.gather->range.length) > INT32_MAX) return std::nullopt;
  const int64_t weight_bytes = WeightsPerEdge(p) * p.width;
  if (weight_bytes < 0 || weight_bytes > kMostWeightBytes) return std::nullopt;

  TileSize size = Bands::SizeFor(p, machine, budget);
  size.band_rows = int64_t{1} << CeilLog2(std::max(size.band_rows / 2 + 1, CeilDiv(p.length, kMostBands)));
  const Problem on_lists = OnLists(p);
  Buckets plan;
  plan.PlanTiles(Estimates(on_lists, machine), machine, budget, size, /*must_stage=*/false);
  const int64_t edges = p.rows.size;
  const double sorting = edges * (10 * machine.costs.step + machine.PassTime(3 * weight_bytes, estimates.traffic()));
  plan.time += 2 * TimeOf(sorting / 2, plan.team, machine);
  plan.counters = plan.scratch.Add(size.PartsOf(p) * int64_t{sizeof(int64_t)}, plan.team.count());
  plan.rows = plan.scratch.Add(edges * int64_t{sizeof(int32_t)});
  plan.source_rows = plan.scratch.Add(edges * int64_t{sizeof(int32_t)});
  plan.weights = plan.scratch.Add(edges * weight_bytes);
  return plan;
}

bool Buckets::Run(const Job& job) const {
  if (!SortEdges(job, *this)) return false;
  // The tiles need only the dtype, the width and the start of each list.
  Operand lists[kTensors];
  Scatter on_lists = job.scatter;
  const auto replace = [&](Tensor tensor, DataType dtype, Region list) {
    lists[tensor].dtype = dtype;
    lists[tensor].width = InfoOf(dtype).width;
    lists[tensor].data = job.scratch.At(list);
    on_lists.tensors[tensor] = &lists[tensor];
  };
  replace(kIndices, DT_INT32, rows);
  replace(kSourceIndices, DT_INT32, source_rows);
  replace(kWeights, job.p.dtype, weights);
  return TiledPlan::Run({on_lists, OnLists(job.p), job.machine, job.scratch});
}

}  // namespace aicpu::lib_impl::scatter
