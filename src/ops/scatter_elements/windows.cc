#include "ops/scatter_elements/strategies.h"

namespace aicpu::lib_impl::scatter {
namespace {

// The two loops that depend on the width of an update.
struct WindowLoops {
  void (*sort)(int64_t origin, const int64_t* offsets, const Updates& updates, Partition::Writer& writer);
  void (*apply)(ApplyLoop apply, const Partition& partition, int64_t window, char* cells, UpcomingCells next);
};

template <typename Update>
void Sort(int64_t origin, const int64_t* offsets, const Updates& updates, Partition::Writer& writer) {
  const auto cell_at = [=](int64_t k) { return origin + offsets[k]; };
  const auto update_at = [values = reinterpret_cast<const Update*>(updates.values)](int64_t k) { return values[k]; };
  const auto prefetch = [updates](int64_t k) __attribute__((always_inline)) { updates.Prefetch(k); };
  writer.Add(updates.count, cell_at, update_at, prefetch);
}

template <typename Update>
void ApplyWindow(ApplyLoop apply, const Partition& partition, int64_t window, char* cells, UpcomingCells next) {
  const auto window_cells = static_cast<uint32_t>(partition.window_cells());
  partition.ForEachChunk(window, [&](const char* entry, int64_t count, uintptr_t later) {
    constexpr int64_t kEntryBytes = Partition::kNumberBytes + sizeof(Update);
    int64_t offsets[Partition::kMaxChunkBytes / kEntryBytes];
    alignas(kCacheLine) Update values[Partition::kMaxChunkBytes / kEntryBytes];
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; ++k, entry += kEntryBytes) {
      offsets[k] = Partition::CellOf(entry, window_cells);
      std::memcpy(&values[k], entry + Partition::kNumberBytes, sizeof(Update));
    }
    // The loop prefetches two streams, which here are the halves of the later chunk.
    constexpr int64_t kHalf = CeilDiv(kEntryBytes, 2);
    apply(cells, offsets,
          {reinterpret_cast<const char*>(values), count, {later, kHalf}, {later + count * kHalf, kHalf}, next});
    next = next.After(count);
  });
}

}  // namespace

std::optional<Windows> Windows::Propose(const Estimates& estimates, const Machine& machine, const Budget& budget) {
  const Problem& p = estimates.problem();
  if (!p.include_self || p.accumulator.counts || p.by_rows() || !p.HasDensePlanes(kY) || !p.HasDensePlanes(kData) ||
      p.plane_cells() > PartitionPlan::kMaxCells) {
    return std::nullopt;
  }
  // Sorting cannot pay for a plane that is hardly more than one window.
  if (p.plane_cells() * p.accumulator.cell_bytes <= machine.caches.own) return std::nullopt;
  const int64_t planes = p.planes.size();
  const int64_t cell_bytes = p.accumulator.cell_bytes;
  const int64_t window_bytes = PartitionPlan::WindowCells(p.plane_cells(), cell_bytes, machine.caches) * cell_bytes;
  const double entry_time =
      (Partition::kNumberBytes + cell_bytes) * (machine.costs.streamed_byte + machine.costs.memory_byte);
  const double sorting =
      estimates.Reading(p.columns.size) + p.update_count() * (7 * machine.costs.step + entry_time / 2);
  const double applying =
      (p.in_place ? estimates.Pass(kY, p.columns.size) : estimates.Copying(p.columns.size)) +
      estimates.WideCell() * p.cell_count() +
      p.update_count() * (3 * machine.costs.step + entry_time / 2 + 2 * machine.AccessTime(window_bytes));

  constexpr int64_t kBytesBesideLogs = 640 * kKiB;  // for each writer
  Windows plan;
  plan.team =
      TeamFor((sorting + applying) / planes, machine, budget).Limit(budget.scratch / (kBytesBesideLogs * 3 / 2));
  const int writers = plan.team.count();
  plan.walk.layout = CellLayout::kPacked;
  plan.walk.Reserve(p, writers, plan.scratch);
  if (p.accumulator.wide) plan.wide_cells = plan.scratch.Add(window_bytes, writers);

  // The rest of the budget is for the sorted updates. If they do not all fit, they are sorted in several rounds.
  const int64_t log_bytes = (budget.scratch - plan.scratch.bytes()) / writers - kBytesBesideLogs;
  const int64_t most_rows = PartitionPlan::CapacityOf(log_bytes, cell_bytes) / p.columns.size;
  if (most_rows < 1) return std::nullopt;
  const int64_t rounds = CeilDiv(CeilDiv(p.rows.size, most_rows), writers);
  // Wide cells are rounded when they leave their window, so they can have only one round.
  if (p.accumulator.wide && rounds > 1) return std::nullopt;
  plan.writer_rows = CeilDiv(p.rows.size, rounds * writers);
  plan.partition = {p.plane_cells(), cell_bytes,  cell_bytes, writers, plan.writer_rows * p.columns.size,
                    machine.caches,  plan.scratch};

  const int64_t stages = planes * rounds;
  const double later_rounds = (rounds - 1) * estimates.Pass(kY, p.columns.size);
  plan.time = stages * (TimeOf(sorting / stages, plan.team, machine) +
                        TimeOf((applying + later_rounds) / stages, plan.team, machine, plan.partition.windows));
  return plan;
}

bool Windows::Run(const Job& job) const {
  const Problem& p = job.p;
  const Partition windows(partition, job.scratch);
  const ApplyLoop apply = CellLoopsFor(p.dtype, p.reduction, /*prefetch_cells=*/false).apply;
  const Mover mover = Mover::Copying(p.width, job.machine);
  const WindowLoops loops = VisitAssign(p.accumulator.cell_bytes, [](auto assign) {
    using Update = typename decltype(assign)::Update;
    return WindowLoops{Sort<Update>, ApplyWindow<Update>};
  });
  // In place, no copy brings a window into the cache, so each is prefetched while the one before it is updated.
  const int64_t prefetch_pitch = p.in_place && UpdatesNearlyAllLines(p) ? BytesPerUpdate(p) : 0;

  for (int64_t plane = 0; plane < p.planes.size(); ++plane) {
    const Steps corner = p.planes.At(plane);
    for (int64_t sorted = 0; sorted < p.rows.size; sorted += windows.writers * writer_rows) {
      const bool in_range = team.AllShards(windows.writers, 1, [&](Shard shard) {
        CellWalker walker(job, walk, shard.slot);
        for (int64_t number = shard.begin; number < shard.end; ++number) {
          Partition::Writer writer(windows, static_cast<int>(number));
          const int64_t row = sorted + number * writer_rows;
          if (row >= p.rows.size) continue;
          const auto sort = [&](int64_t origin, const int64_t* offsets, const Updates& updates) {
            loops.sort(origin, offsets, updates, writer);
          };
          if (!walker.ForEachBlock(Tile::OfRows(p, corner, row, std::min(writer_rows, p.rows.size - row)), sort)) {
            return false;
          }
        }
        return true;
      });
      if (!in_range) return false;
      team.ForEach(windows.windows, [&](int64_t window, int slot) {
        const int64_t first = window * windows.window_cells();
        const int64_t count = std::min(windows.window_cells(), p.plane_cells() - first);
        char* const y = job.At(kY, corner) + first * p.width;
        if (sorted == 0 && !p.in_place) mover.Move(y, job.At(kData, corner) + first * p.width, count);
        const uintptr_t next_window = AddressOf(y + count * p.width);
        const UpcomingCells next = {next_window, next_window, prefetch_pitch};
        if (!p.accumulator.wide) return loops.apply(apply, windows, window, y, next);
        char* const cells = job.scratch.At(wide_cells, slot);
        p.accumulator.load(p.dtype, y, count, cells);
        loops.apply(apply, windows, window, cells, next);
        p.accumulator.finish(p.dtype, cells, {}, count, y);
      });
    }
  }
  return true;
}

}  // namespace aicpu::lib_impl::scatter
