#include "ops/scatter_elements/layout.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace aicpu::lib_impl::scatter_elements {

Layout::Layout(const Problem& p) {
  Offsets step = {p.data.elements, p.indices.elements, p.updates.elements};
  dims[rank++] = {1, 1, step};
  for (int64_t i = 0; i < p.data.rank(); ++i) {
    const int64_t size = p.indices.dims[i];
    const int64_t data_size = p.data.dims[i];
    step = {step.cells / data_size, step.indices / size, step.updates / p.updates.dims[i]};
    Dim& outer = dims[rank - 1];
    if (i == p.axis) {
      axis = rank;
      dims[rank++] = {size, size, {0, step.indices, step.updates}};
      dims[rank++] = {1, 1, step};
    } else if (outer.data_size == 1 || (size == data_size && outer.step.updates == size * step.updates)) {
      outer = {outer.size * size, outer.data_size * data_size, step};
    } else {
      dims[rank++] = {size, data_size, step};
    }
  }
}

Tiling Tiling::Fitting(const Layout& layout, int first_dim, int last_dim, int64_t width) {
  int dim = first_dim;
  while (dim < last_dim && layout.dims[dim].step.cells > width) ++dim;
  return {layout, dim, std::clamp<int64_t>(width / layout.dims[dim].step.cells, 1, layout.dims[dim].data_size)};
}

Tiling Tiling::Reached() const {
  Tiling reached = *this;
  reached.extent_ = &Dim::size;
  return reached;
}

int64_t Tiling::count() const {
  int64_t tiles = CeilDiv(layout_.dims[dim_].*extent_, steps_);
  for (int i = 0; i < dim_; ++i) tiles *= i == layout_.axis ? 1 : layout_.dims[i].*extent_;
  return tiles;
}

Tile Tiling::operator[](int64_t number) const {
  const Dim& cut = layout_.dims[dim_];
  const int64_t pieces = CeilDiv(cut.*extent_, steps_);
  const int64_t first = number % pieces * steps_;
  Tile tile{{}, std::min(steps_, cut.data_size - first), std::clamp<int64_t>(cut.size - first, 0, steps_)};
  tile.corner.Move(cut.step, first);
  number /= pieces;
  for (int i = dim_ - 1; i >= 0; --i) {
    if (i == layout_.axis) continue;
    const Dim& dim = layout_.dims[i];
    const int64_t coordinate = number % (dim.*extent_);
    number /= dim.*extent_;
    tile.corner.Move(dim.step, coordinate);
    if (coordinate >= dim.size) tile.update_steps = 0;
  }
  return tile;
}

}  // namespace aicpu::lib_impl::scatter_elements
