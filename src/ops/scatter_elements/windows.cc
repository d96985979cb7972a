#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// The two loops that depend on the width of a cell.
struct WindowLoops {
  void (*sort)(const Block& block, Partition::Writer& writer);
  void (*apply)(ApplyLoop apply, const Partition& partition, int64_t window, char* cells);
};

template <typename Cell>
void Sort(const Block& block, Partition::Writer& writer) {
  const auto cell_at = [origin = block.origin, offsets = block.offsets](int64_t k) { return origin + offsets[k]; };
  const auto update_at = [updates = reinterpret_cast<const Cell*>(block.updates)](int64_t k) { return updates[k]; };
  const auto prefetch = [next = block.upcoming](int64_t k) __attribute__((always_inline)) { next.Prefetch(k); };
  writer.Add(block.count, cell_at, update_at, prefetch);
}

template <typename Cell>
void ApplyWindow(ApplyLoop apply, const Partition& partition, int64_t window, char* cells) {
  const auto window_cells = static_cast<uint32_t>(partition.window_cells());
  partition.ForEachChunk(window, [&](const char* entry, int64_t count, uintptr_t later) {
    constexpr int64_t kEntryBytes = Partition::kNumberBytes + sizeof(Cell);
    int64_t offsets[Partition::kMaxChunkBytes / kEntryBytes];
    alignas(kCacheLine) Cell updates[Partition::kMaxChunkBytes / kEntryBytes];
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; ++k, entry += kEntryBytes) {
      offsets[k] = Partition::CellOf(entry, window_cells);
      std::memcpy(&updates[k], entry + Partition::kNumberBytes, sizeof(Cell));
    }
    // The loop prefetches two streams, which here are the halves of the later chunk.
    constexpr int64_t kHalf = CeilDiv(kEntryBytes, 2);
    apply(cells, offsets, updates, count, {later, kHalf, later + count * kHalf, kHalf});
  });
}

}  // namespace

bool ScatterByWindows(const Job& job) {
  const Problem& p = job.p;
  const Plan& plan = job.plan;
  const Partition partition(plan.partition, job.scratch);
  const Pass reduce = Pass::Reduce(job);
  const WindowLoops loops = VisitAssign(p.cell_type, [](auto assign) {
    using Cell = typename decltype(assign)::Cell;
    return WindowLoops{Sort<Cell>, ApplyWindow<Cell>};
  });

  for (int64_t plane = 0; plane < p.planes.size(); ++plane) {
    const Steps corner = p.planes.At(plane);
    for (int64_t sorted = 0; sorted < p.rows.size; sorted += partition.writers * plan.writer_rows) {
      const bool in_range = plan.team.AllShards(partition.writers, 1, [&](Shard shard) {
        Walker walker(job, shard.slot, Cells::kPacked);
        for (int64_t number = shard.begin; number < shard.end; ++number) {
          Partition::Writer writer(partition, static_cast<int>(number));
          const int64_t row = sorted + number * plan.writer_rows;
          if (row >= p.rows.size) continue;
          const Tile tile{corner.Moved(p.rows.step, row), 1, std::min(plan.writer_rows, p.rows.size - row),
                          p.columns.size};
          const auto sort = [&](const Block& block) { loops.sort(block, writer); };
          if (!walker.Walk(tile, reduce, sort)) return false;
        }
        return true;
      });
      if (!in_range) return false;
      plan.team.ForEach(partition.windows, [&](int64_t window, int slot) {
        const int64_t first = window * partition.window_cells();
        const int64_t count = std::min(partition.window_cells(), p.plane_cells() - first);
        char* const y = job.At(kY, corner) + first * p.width;
        char* const cells = p.widened() ? job.scratch.At(plan.cells, slot) : y;
        const char* old = job.At(job.source, corner) + first * p.width;
        if (sorted == 0 && old != cells) job.load.Move(cells, old, count);
        loops.apply(reduce.loops.apply, partition, window, cells);
        if (cells != y) job.store.Move(y, cells, count);
      });
    }
  }
  return true;
}

}  // namespace aicpu::lib_impl::scatter_elements
