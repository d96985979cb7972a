#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"
#include "runtime/scratch.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterPlanes(const Problem& p, const Workers& team) {
  constexpr int64_t kGroupBytes = 16 * kKiB;  // small planes go in groups that stay in the first-level cache
  const int64_t group = std::clamp<int64_t>(kGroupBytes / p.plane_bytes(), 1, p.planes);
  const int64_t plane_elements = p.plane_cells();
  const Walker walker(p, p.columns, p.columns);
  // Widened cells need a tile. A small one is on the stack, so that a small call does not allocate.
  const bool large_tile = p.widened && p.plane_bytes() > kGroupBytes;
  const Scratch tiles(large_tile ? p.plane_bytes() : 0, team.count());
  team.For(p.planes, 1, [&](Shard shard) {
    alignas(kCacheLine) float small_tile[kGroupBytes / sizeof(float)];
    char* tile = large_tile ? tiles.Slot(shard.slot) : reinterpret_cast<char*>(small_tile);
    for (int64_t plane = shard.begin; plane < shard.end; plane += group) {
      const int64_t planes = std::min(group, shard.end - plane);
      const int64_t first = plane * plane_elements;
      char* cells = p.widened ? tile : p.y.as<char>() + first * p.y.width;
      p.LoadCells(first, planes * plane_elements, cells);
      walker.Scatter({plane, planes, 0, p.rows, 0, p.columns}, cells);
      p.StoreCells(cells, first, planes * plane_elements);
    }
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
