#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterDirectly(const Problem& p, const Tiling& tiling, const Team& team) {
  const AllCells cells(p, team);
  const Walker walker(p, tiling, p.pitch);
  team.ForEach(tiling.count(), [&](int64_t number, int /*slot*/) {
    const Tile tile = tiling[number];
    walker.Scatter(tile, cells.At(tile.corner.cells));
  });
  cells.Finish();
}

}  // namespace aicpu::lib_impl::scatter_elements
