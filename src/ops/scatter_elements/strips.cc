#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"
#include "runtime/scratch.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterStrips(const Problem& p, int64_t columns, const Workers& team) {
  const int64_t strips = CeilDiv(p.columns, columns);
  const int64_t tile_row_bytes = columns * p.cell_bytes();
  const int64_t row_bytes = p.columns * p.y.width;
  const int64_t ahead = CeilDiv(2 * kKiB, tile_row_bytes) * row_bytes;  // the hardware does not follow such strides
  const Walker walker(p, columns, columns);
  const Scratch tiles(p.length * tile_row_bytes, team.count());
  team.ForEach(p.planes * strips, [&](int64_t unit, int slot) {
    char* tile = tiles.Slot(slot);
    const Region strip = StripOf(p, columns, unit);
    const int64_t corner = p.PlaneStart(strip.first_plane).data + strip.first_column;
    for (int64_t row = 0, at = corner; row < p.length; ++row, at += p.columns) {
      Prefetch(AddressOf(p.data.data) + at * p.y.width + ahead, strip.columns * p.y.width);
      p.LoadCells(at, strip.columns, tile + row * tile_row_bytes);
    }
    walker.Scatter(strip, tile);
    for (int64_t row = 0, at = corner; row < p.length; ++row, at += p.columns) {
      Prefetch(AddressOf(p.y.data) + at * p.y.width + ahead, strip.columns * p.y.width);
      p.StoreCells(tile + row * tile_row_bytes, at, strip.columns);
    }
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
