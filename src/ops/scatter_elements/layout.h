// A problem's dims, merged where they can be, and the ways to cut them into tiles.
#pragma once

#include <cstdint>

#include "ops/scatter_elements/problem.h"

namespace aicpu::lib_impl::scatter_elements {

// A place in each tensor, or the distance between two, in elements.
struct Offsets {
  int64_t cells;
  int64_t indices;
  int64_t updates;

  void Move(const Offsets& step, int64_t steps = 1) {
    cells += steps * step.cells;
    indices += steps * step.indices;
    updates += steps * step.updates;
  }
};

struct Dim {
  int64_t size;  // in the indices
  int64_t data_size;
  Offsets step;
};

// Outermost first, with at least one dim on each side of the axis; a dense problem has no more. The axis is as the
// indices have it, and a step along it moves no cell, as there the index picks the cell.
struct Layout {
  explicit Layout(const Problem& problem);

  int rank = 0;
  int axis = 0;
  Dim dims[kMaxRank + 2];
};

struct Tile {
  Offsets corner;
  int64_t steps;         // along the dim that is cut
  int64_t update_steps;  // how many of them the indices reach; may be 0
};

// A tile has some steps along one dim, one step of each earlier dim but the axis, and all of the rest. So tiles share
// no cell, unless it is the axis that is cut.
class Tiling {
 public:
  // Tiles of whole planes, with up to `cells` cells if that is more than one plane.
  static Tiling OfPlanes(const Layout& layout, int64_t cells) { return Fitting(layout, 0, layout.axis - 1, cells); }
  // Tiles of up to `columns` columns of one plane.
  static Tiling OfStrips(const Layout& layout, int64_t columns) {
    return Fitting(layout, layout.axis + 1, layout.rank - 1, columns);
  }
  // Each plane's updates, `rows` rows at a time.
  static Tiling OfRows(const Layout& layout, int64_t rows) { return {layout, layout.axis, rows}; }

  // The same without the tiles that get no updates.
  Tiling Reached() const;

  int64_t count() const;
  Tile operator[](int64_t number) const;

  const Layout& layout() const { return layout_; }
  int dim() const { return dim_; }
  int64_t steps() const { return steps_; }
  bool strips() const { return dim_ > layout_.axis; }
  // How many cells lie side by side in a tile of so many steps: all of them, or one row of a strip.
  int64_t Width(int64_t steps) const { return steps * layout_.dims[dim_].step.cells; }

 private:
  Tiling(const Layout& layout, int dim, int64_t steps) : layout_(layout), dim_(dim), steps_(steps) {}
  static Tiling Fitting(const Layout& layout, int first_dim, int last_dim, int64_t width);

  const Layout& layout_;
  int dim_;
  int64_t steps_;
  int64_t Dim::*extent_ = &Dim::data_size;
};

}  // namespace aicpu::lib_impl::scatter_elements
