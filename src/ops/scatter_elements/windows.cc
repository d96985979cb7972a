#include "ops/partition.h"
#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// The two loops that depend on the width of a cell.
struct Loops {
  void (*sort)(const Block& block, Partition::Writer& writer);
  void (*apply)(const Problem& p, const Partition& partition, int64_t window, char* cells);
};

template <typename Cell>
void Sort(const Block& block, Partition::Writer& writer) {
  const auto cell_at = [origin = block.origin, offsets = block.offsets](int64_t k) { return origin + offsets[k]; };
  const auto update_at = [updates = reinterpret_cast<const Cell*>(block.updates)](int64_t k) { return updates[k]; };
  const auto fetch = [next = block.upcoming](int64_t k) __attribute__((always_inline)) { next.Fetch(k); };
  writer.Add(0, block.count, UINT64_MAX, cell_at, update_at, fetch);
}

template <typename Cell>
void ApplyWindow(const Problem& p, const Partition& partition, int64_t window, char* cells) {
  const auto window_cells = static_cast<uint32_t>(partition.window_cells());
  partition.ForEachChunk(window, [&](const char* entry, int64_t count, uintptr_t later) {
    int64_t offsets[Partition::kMaxChunkEntries];
    alignas(kCacheLine) Cell updates[Partition::kMaxChunkEntries];
    constexpr int64_t kEntryBytes = Partition::kNumberBytes + sizeof(Cell);
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; ++k, entry += kEntryBytes) {
      offsets[k] = Partition::CellOf(entry, window_cells);
      std::memcpy(&updates[k], entry + Partition::kNumberBytes, sizeof(Cell));
    }
    // The loop fetches two streams, which here are the halves of the later chunk.
    constexpr int64_t kHalf = CeilDiv(kEntryBytes, 2);
    p.loops.apply(cells, offsets, updates, count, {later, kHalf, later + count * kHalf, kHalf});
  });
}

int64_t WidenedWindowBytes(const Problem& p) {
  return p.widened ? Partition::WindowCells(p.plane_cells(), p.cell_bytes()) * p.cell_bytes() : 0;
}

int64_t RowsToSort(const Problem& p, const Team& team) {
  const int64_t budget = 2 * p.y.bytes / team.count() - WidenedWindowBytes(p);
  const int64_t most_rows = Partition::CapacityOf(budget, p.cell_bytes()) / p.columns;
  if (p.plane_cells() > Partition::kMaxCells || most_rows < 1) return 0;
  const int64_t rounds = CeilDiv(p.rows, most_rows * team.count());
  // Widened cells are rounded when they leave their window, so they get only one round.
  return p.widened && rounds > 1 ? 0 : CeilDiv(p.rows, rounds * team.count());
}

}  // namespace

Sorting PlanSorting(const Problem& p, const Team& team) {
  const int64_t rows = RowsToSort(p, team);
  return rows > 0 || team.count() == 1 ? Sorting{team, rows} : PlanSorting(p, team.Limit(team.count() / 2));
}

void ScatterByWindows(const Problem& p, const Layout& layout, int64_t share, const Team& team) {
  const Tiling tiling = Tiling::OfRows(layout, share);
  const int64_t shares = CeilDiv(p.rows, share);  // in each plane
  const Partition partition(p.plane_cells(), p.cell_bytes(), p.cell_bytes(), team.count(), share * p.columns);
  const Slots stages(WidenedWindowBytes(p), team.count());
  const Walker walker(p, tiling, p.pitch);
  const Loops loops = VisitAssign(p.widened ? DT_FLOAT : p.data.dtype, [](auto assign) {
    using Cell = typename decltype(assign)::Cell;
    return Loops{Sort<Cell>, ApplyWindow<Cell>};
  });

  for (int64_t first_tile = 0; first_tile < tiling.count(); first_tile += shares) {
    const int64_t corner = tiling[first_tile].corner.cells;
    for (int64_t sorted = 0; sorted < shares; sorted += team.count()) {
      team.ForEach(team.count(), [&](int64_t number, int /*slot*/) {
        Partition::Writer writer(partition, static_cast<int>(number));
        if (sorted + number >= shares) return;
        walker.Walk(tiling[first_tile + sorted + number], [&](const Block& block) { loops.sort(block, writer); });
      });
      team.ForEach(partition.windows(), [&](int64_t window, int slot) {
        const int64_t first = corner + window * partition.window_cells();
        const int64_t count = std::min(partition.window_cells(), corner + p.plane_cells() - first);
        char* const cells = p.widened ? stages.Slot(slot) : p.y.as<char>() + first * p.y.width;
        if (sorted == 0) p.LoadCells(first, count, cells);
        loops.apply(p, partition, window, cells);
        p.StoreCells(cells, first, count);
      });
    }
  }
}

}  // namespace aicpu::lib_impl::scatter_elements
