// What a strategy works with, and the shape of its tiles.
#pragma once

#include "ops/scatter_elements/plan.h"
#include "simd/mover.h"

namespace aicpu::lib_impl::scatter_elements {

// A box of the indices. It takes some steps of one of the planes' loops, and all of those within that.
struct Tile {
  Steps corner;
  int64_t steps;
  int64_t rows;
  int64_t columns;
  int64_t owner = 0;

  bool HasSizeOf(const Tile& other) const {
    return steps == other.steps && rows == other.rows && columns == other.columns;
  }
};

// Which of the planes' loops the tiles cut.
struct PlaneCut {
  // For tiles of no more than so many planes.
  PlaneCut(const LoopNest<kTensors>& planes, int64_t most) : level(planes.depth() - 1) {
    while (level > 0 && planes[level].size <= most / planes_per_step) planes_per_step *= planes[level--].size;
    pieces = CeilDiv(planes[level].size, most / planes_per_step);
    steps = CeilDiv(planes[level].size, pieces);
  }

  int level;
  int64_t planes_per_step = 1;
  int64_t pieces;
  int64_t steps;  // of all pieces but the last
};

enum class Axis { kPlanes, kRows, kColumns };

struct Job {
  const Problem& p;
  const Plan& plan;
  const Machine& machine;
  const Scratch& scratch;
  const Views& views;

  char* At(Tensor tensor, const Steps& at) const {
    return views[tensor].as<char>() + at[tensor] * (tensor == kIndices ? index_width : p.width);
  }

  int64_t CellsOf(const Tile& tile) const { return tile.steps * cut.planes_per_step * p.length * tile.columns; }

  // Calls visit(loop, packed_step, axis) for the loops of a tile's cells, in their order in memory. The packed step
  // is that of a buffer which holds just those cells.
  template <typename Visit>
  void ForEachLoop(const Tile& tile, const Visit& visit) const {
    const int rows_level = std::max(p.rows_level, cut.level);
    const auto packed_step = [&](int first_inside, bool rows_inside) {
      int64_t step = tile.columns * (rows_inside ? p.length : 1);
      for (int level = first_inside; level < p.planes.depth(); ++level) step *= SizeOf(level, tile);
      return step;
    };
    for (int level = cut.level; level <= p.planes.depth(); ++level) {
      if (level == rows_level) visit(Loop<kTensors>{p.length, p.rows.step}, packed_step(level, false), Axis::kRows);
      if (level == p.planes.depth()) break;
      visit(Loop<kTensors>{SizeOf(level, tile), p.planes[level].step}, packed_step(level + 1, level < rows_level),
            Axis::kPlanes);
    }
    visit(Loop<kTensors>{tile.columns, p.columns.step}, 1, Axis::kColumns);
  }
  int64_t SizeOf(int level, const Tile& tile) const { return level == cut.level ? tile.steps : p.planes[level].size; }

  const PlaneCut cut{p.planes, plan.tile_planes};
  // The tensor that holds the cells' old values.
  const Tensor source = p.in_place || plan.copy_first ? kY : kData;
  const int64_t index_width = InfoOf(p.index_type).width;
  // From elements to cells, and back.
  const Mover load = p.widened() ? Mover::Widening(p.dtype) : Mover::Copying(p.width, machine);
  const Mover store = p.widened() ? Mover::Narrowing(p.dtype) : load;
};

}  // namespace aicpu::lib_impl::scatter_elements
