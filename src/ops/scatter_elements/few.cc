#include "ops/planning.h"
#include "ops/scatter_elements/strategies.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {

void ScatterFew(const Problem& p) {
  int64_t offsets[kFew];
  IndicesOf(p.indices).Visit(
      [&, length = p.length, columns = p.columns, per_plane = p.rows * p.columns](const auto* indices) {
        for (int64_t k = 0, count = p.indices.elements; k < count; ++k) {
          const int64_t row = WrapIndex(indices[k], length);
          if (static_cast<uint64_t>(row) >= static_cast<uint64_t>(length)) p.RefuseBadIndex();
          offsets[k] = (k / per_plane * length + row) * columns + k % columns;
        }
      });
  float wide_cells[kFew];
  float wide_updates[kFew];
  char* cells = p.widened ? reinterpret_cast<char*>(wide_cells) : p.y.as<char>();
  if (p.widened) WidenHalves(p.updates.dtype, p.updates.data, p.updates.elements, wide_updates);
  p.LoadCells(0, p.data.elements, cells);
  p.loops.apply(cells, offsets, p.widened ? wide_updates : p.updates.data, p.updates.elements, NothingUpcoming());
  p.StoreCells(cells, 0, p.data.elements);
}

}  // namespace aicpu::lib_impl::scatter_elements
