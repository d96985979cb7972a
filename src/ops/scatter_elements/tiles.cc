#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"
#include "ops/slots.h"
#include "simd/prefetch.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterTiles(const Problem& p, const Tiling& tiling, Staging staging, const Team& team) {
  const bool staged = staging != Staging::kNone;
  const int64_t rows = tiling.strips() ? p.length : 1;
  const int64_t width = tiling.Width(tiling.steps());
  const int64_t pitch = staged && tiling.strips() ? width : p.pitch;
  const int64_t tile_bytes = TileBytes(p, tiling);
  const Walker walker(p, tiling, pitch);
  // A small tile is on the stack, so that a small call does not allocate.
  const Slots large_tiles(staged && tile_bytes > kSmallTileBytes ? tile_bytes : 0, team.count());
  const int64_t ahead = CeilDiv(kReadAhead, width * p.y.width) * p.pitch;
  const bool short_rows = tiling.strips() && width * p.y.width < kLongRowBytes;  // in memory, where halves are narrow

  const auto make = [&](const Tiling& tiles, Shard shard, bool updated) {
    alignas(kCacheLine) char small_tile[kSmallTileBytes];
    char* const stage = tile_bytes > kSmallTileBytes ? large_tiles.Slot(shard.slot) : small_tile;
    StreamWriter writer(p.y.data);
    for (int64_t number = shard.begin; number < shard.end; ++number) {
      const Tile tile = tiles[number];
      if ((tile.update_steps > 0) != updated) continue;
      const int64_t columns = tiling.Width(tile.steps);
      const int64_t fetched = short_rows ? columns * p.y.width : 0;
      char* const cells = staged ? stage : p.y.as<char>() + tile.corner.cells * p.y.width;
      for (int64_t row = 0, at = tile.corner.cells; row < rows; ++row, at += p.pitch) {
        Prefetch(AddressOf(p.data.data) + (at + ahead) * p.y.width, fetched);
        p.LoadCells(at, columns, cells + row * pitch * p.cell_bytes());
      }
      walker.Scatter(tile, cells);
      for (int64_t row = 0, at = tile.corner.cells; row < rows && staged; ++row, at += p.pitch) {
        const char* result = cells + row * pitch * p.cell_bytes();
        if (staging == Staging::kStreamed) {
          writer.MoveTo(p.y.as<char>() + at * p.y.width);
          writer.Append(result, columns * p.y.width);
        } else {
          Prefetch(AddressOf(p.y.data) + (at + ahead) * p.y.width, fetched);
          p.StoreCells(result, at, columns);
        }
      }
    }
  };
  // Tiles that are only copied are shared out on their own, or all the updates could fall to one thread.
  const Tiling reached = tiling.Reached();
  const int64_t reached_tiles = reached.count();
  team.For(reached_tiles, 1, [&](Shard shard) { make(reached, shard, true); });
  if (p.in_place() || tiling.count() == reached_tiles) return;
  team.For(tiling.count(), 1, [&](Shard shard) { make(tiling, shard, false); });
}

}  // namespace aicpu::lib_impl::scatter_elements
