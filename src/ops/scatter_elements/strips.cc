#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"
#include "runtime/scratch.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterStrips(const Problem& p, Strips strips, const Workers& team) {
  const int64_t columns = strips.columns;
  const bool packed = strips.packed;
  const int64_t cell_stride = packed ? columns : p.columns;
  const int64_t tile_row_bytes = cell_stride * p.cell_bytes();
  const int64_t width = p.y.width;
  const int64_t ahead =
      CeilDiv(kLongRowBytes, tile_row_bytes) * p.columns * width;  // the hardware follows only long rows
  const Walker walker(p, columns, cell_stride);
  const Scratch tiles(packed ? p.length * tile_row_bytes : 0, team.count());
  team.ForEach(p.planes * CeilDiv(p.columns, columns), [&](int64_t unit, int slot) {
    const Region strip = StripOf(p, columns, unit);
    const int64_t corner = CornerOf(p, strip);
    const int64_t fetched = strip.columns * width < kLongRowBytes ? strip.columns * width : 0;
    char* tile = packed ? tiles.Slot(slot) : p.y.as<char>() + corner * width;
    for (int64_t row = 0, at = corner; row < p.length; ++row, at += p.columns) {
      Prefetch(AddressOf(p.data.data) + at * width + ahead, fetched);
      p.LoadCells(at, strip.columns, tile + row * tile_row_bytes);
    }
    walker.Scatter(strip, tile);
    for (int64_t row = 0, at = corner; row < p.length && packed; ++row, at += p.columns) {
      Prefetch(AddressOf(p.y.data) + at * width + ahead, fetched);
      p.StoreCells(tile + row * tile_row_bytes, at, strip.columns);
    }
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
