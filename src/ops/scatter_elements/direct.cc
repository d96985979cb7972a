#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterDirectly(const Problem& p, int64_t columns, const Workers& team) {
  const AllCells cells(p);
  const int64_t strips = CeilDiv(p.columns, columns);
  const Walker walker(p, columns, p.columns);
  team.ForEach(p.planes * strips, [&](int64_t unit, int /*slot*/) {
    const Region strip = StripOf(p, columns, unit);
    walker.Scatter(strip, cells.At(CornerOf(p, strip)));
  });
  cells.Finish();
}

}  // namespace aicpu::lib_impl::scatter_elements
