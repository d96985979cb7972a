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
  const auto update_at = [updates = reinterpret_cast<const Cell*>(block.updates), next = block.upcoming.indices,
                          step = block.upcoming.index_width](int64_t k) {
    PrefetchLine(next + k * step);
    return updates[k];
  };
  writer.Add(0, block.count, UINT64_MAX, cell_at, update_at);
}

template <typename Cell>
void ApplyWindow(const Problem& p, const Partition& partition, int64_t window, char* cells) {
  const auto window_cells = static_cast<uint32_t>(partition.window_cells());
  partition.ForEachChunk(window, [&](const char* entry, int64_t count) {
    int64_t offsets[Partition::kMaxChunkEntries];
    alignas(kCacheLine) Cell updates[Partition::kMaxChunkEntries];
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; ++k, entry += Partition::kCellBytes + sizeof(Cell)) {
      offsets[k] = Partition::CellOf(entry, window_cells);
      std::memcpy(&updates[k], entry + Partition::kCellBytes, sizeof(Cell));
    }
    p.apply(cells, offsets, updates, count, NothingUpcoming());
  });
}

}  // namespace

bool ScatterByWindows(const Problem& p, const Workers& team) {
  const int64_t cells = p.length * p.columns;
  const int64_t cell_bytes = p.cell_bytes();
  // The log holds a round of rows. Widened cells are rounded when they leave their tile, so they get only one round.
  const int64_t tile_bytes = p.widened ? Partition::WindowCells(cells, cell_bytes) * cell_bytes : 0;
  const int64_t budget = (2 * p.y.bytes() - tile_bytes * team.count()) / team.count();
  const int64_t most_rows = Partition::CapacityOf(budget, cell_bytes) / p.columns;
  if (cells > Partition::kMaxCells || most_rows < 1) return false;
  const int64_t rounds = CeilDiv(p.rows, most_rows * team.count());
  if (p.widened && rounds > 1) return false;
  const int64_t share = CeilDiv(p.rows, rounds * team.count());

  const Partition partition(cells, cell_bytes, cell_bytes, team.count(), share * p.columns);
  const Scratch tiles(tile_bytes, team.count());
  const Walker walker(p, p.columns, p.columns);
  const Loops loops = VisitAssign(p.widened ? DT_FLOAT : p.data.dtype, [](auto assign) {
    using Cell = typename decltype(assign)::Cell;
    return Loops{Sort<Cell>, ApplyWindow<Cell>};
  });

  for (int64_t plane = 0; plane < p.planes; ++plane) {
    for (int64_t round = 0; round < rounds; ++round) {
      team.ForEach(team.count(), [&](int64_t number, int /*slot*/) {
        Partition::Writer writer(partition, static_cast<int>(number));
        const int64_t first_row = (round * team.count() + number) * share;
        walker.Walk({plane, 1, first_row, std::min(share, p.rows - first_row), 0, p.columns},
                    [&](const Block& block) { loops.sort(block, writer); });
      });
      team.ForEach(partition.windows(), [&](int64_t window, int slot) {
        const int64_t first = plane * cells + window * partition.window_cells();
        const int64_t count = std::min(partition.window_cells(), (plane + 1) * cells - first);
        char* window_cells = p.widened ? tiles.Slot(slot) : p.y.as<char>() + first * cell_bytes;
        if (round == 0) p.LoadCells(first, count, window_cells);
        loops.apply(p, partition, window, window_cells);
        p.StoreCells(window_cells, first, count);
      });
    }
  }
  return true;
}

}  // namespace aicpu::lib_impl::scatter_elements
