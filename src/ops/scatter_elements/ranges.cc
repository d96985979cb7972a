#include <cstring>

#include "ops/scatter_elements/cells.h"
#include "ops/scatter_elements/strategies.h"
#include "ops/scatter_elements/walker.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// Packs the updates whose cells are in [first, first + size), with no branch on them. Returns how many there are.
template <typename Cell>
int64_t KeepOwn(const Block& block, int64_t first, uint64_t size, int64_t* offsets, void* updates) {
  const auto* all = reinterpret_cast<const Cell*>(block.updates);
  auto* own = static_cast<Cell*>(updates);
  int64_t kept = 0;
  for (int64_t k = 0; k < block.count; ++k) {
    const int64_t offset = block.offsets[k];
    offsets[kept] = offset;
    own[kept] = all[k];
    kept += static_cast<uint64_t>(offset - first) < size ? 1 : 0;
  }
  return kept;
}

}  // namespace

void ScatterRanges(const Problem& p, const Workers& team) {
  const AllCells cells(p);
  const Walker walker(p, p.columns, p.row_stride.data);
  const int64_t ranges = CeilDiv(team.count(), p.planes);
  const int64_t range_cells = CeilDiv(p.length, ranges) * p.row_stride.data;
  const auto keep_own = VisitAssign(p.widened ? DT_FLOAT : p.data.dtype,
                                    [](auto assign) { return &KeepOwn<typename decltype(assign)::Cell>; });
  team.For(p.planes * ranges, 1, [&](Shard shard) {
    int64_t offsets[Walker::kBlock];
    Complex<double> updates[Walker::kBlock];  // the widest cell
    for (int64_t unit = shard.begin; unit < shard.end; ++unit) {
      const int64_t plane = unit / ranges;
      const int64_t start = p.PlaneStart(plane).data;
      walker.Walk({plane, 1, 0, p.columns}, [&](const Block& block) {
        const int64_t kept = keep_own(block, unit % ranges * range_cells - block.origin, range_cells, offsets, updates);
        char* origin = cells.At(start + block.origin);
        for (int64_t k = 0; k < kept; ++k) __builtin_prefetch(origin + offsets[k] * p.cell_bytes(), 1);
        p.apply(origin, offsets, updates, kept);
      });
    }
  });
  cells.Finish();
}

}  // namespace aicpu::lib_impl::scatter_elements
