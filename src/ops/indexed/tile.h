// A tile is the work that a thread takes at a time: a group of whole planes, or a strip of one plane's columns. Tiles
// share no cell, so threads need no locks, and each cell gets its updates in order.
#pragma once

#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

enum class Along { kPlanes, kRows, kColumns };

// A box of the indices. It takes some steps of one of the planes' loops, and the loops within that one whole.
struct Tile {
  // Some rows of the one plane at `corner`.
  static Tile OfRows(const Problem& p, const Steps& corner, int64_t first_row, int64_t rows) {
    return {corner.Moved(p.rows.step, first_row), p.planes.depth() - 1, 1, rows, p.columns.size};
  }

  bool HasSizeOf(const Tile& other) const {
    return steps == other.steps && rows == other.rows && columns == other.columns;
  }

  // Calls visit(loop, packed_step, along) for the loops over the tile's cells, from the outermost in memory on. The
  // packed step is that of a buffer which holds just those cells.
  template <typename Visit>
  void ForEachLoop(const Problem& p, const Visit& visit) const {
    const int rows_level = std::max(p.rows_level, level);
    for (int at = level; at <= p.planes.depth(); ++at) {
      if (at == rows_level) visit(Loop<kTensors>{p.length, p.rows.step}, PlanesFrom(p, at) * columns, Along::kRows);
      if (at == p.planes.depth()) break;
      const int64_t packed_step = PlanesFrom(p, at + 1) * (at < rows_level ? p.length : 1) * columns;
      visit(Loop<kTensors>{SizeAt(p, at), p.planes[at].step}, packed_step, Along::kPlanes);
    }
    visit(Loop<kTensors>{columns, p.columns.step}, 1, Along::kColumns);
  }

  int64_t CellCount(const Problem& p) const { return PlanesFrom(p, level) * p.length * columns; }

  Steps corner;
  int level;  // which of the planes' loops it cuts
  int64_t steps;
  int64_t rows;
  int64_t columns;
  int64_t owner = 0;  // if several threads share the tile's rows, the number of this one

 private:
  int64_t SizeAt(const Problem& p, int at) const { return at == level ? steps : p.planes[at].size; }
  int64_t PlanesFrom(const Problem& p, int at) const {
    int64_t planes = 1;
    for (; at < p.planes.depth(); ++at) planes *= SizeAt(p, at);
    return planes;
  }
};

// The size of a plan's tiles.
struct TileSize {
  int64_t planes = 1;  // at most
  int64_t columns = 1;
  int64_t owners = 1;  // how many threads share the rows of each; see owners.h
};

// Cuts a problem into tiles, and numbers them. A tile that has several owners gets a number for each.
class Tiles {
 public:
  Tiles(const Problem& problem, TileSize size) : p_(problem), size_(size), level_(p_.planes.depth() - 1) {
    while (level_ > 0 && p_.planes[level_].size <= size.planes / planes_per_step_) {
      planes_per_step_ *= p_.planes[level_--].size;
    }
    pieces_ = CeilDiv(p_.planes[level_].size, size.planes / planes_per_step_);
    steps_ = CeilDiv(p_.planes[level_].size, pieces_);
  }

  int64_t count() const {
    return p_.planes.size() / (p_.planes[level_].size * planes_per_step_) * pieces_ * per_group_;
  }

  // Whether holds(tile) is true for each tile in [begin, end). Tiles can be small, so it counts and does not divide.
  template <typename Predicate>
  bool All(int64_t begin, int64_t end, const Predicate& holds) const {
    const int64_t cut_size = p_.planes[level_].size;
    int64_t within_group = begin % per_group_;
    int64_t piece = begin / per_group_ % pieces_;
    int64_t outer = begin / per_group_ / pieces_;
    for (int64_t number = begin; number < end; ++number) {
      const int64_t step = piece * steps_;
      const int64_t strip = size_.owners == 1 ? within_group : within_group / size_.owners;
      const int64_t column = strip * size_.columns;
      Tile tile;
      tile.corner = p_.planes.At((outer * cut_size + step) * planes_per_step_).Moved(p_.columns.step, column);
      tile.level = level_;
      tile.steps = std::min(steps_, cut_size - step);
      tile.rows = p_.rows.size;
      tile.columns = std::min(size_.columns, p_.columns.size - column);
      tile.owner = within_group - strip * size_.owners;
      if (!holds(tile)) return false;
      if (++within_group < per_group_) continue;
      within_group = 0;
      if (++piece < pieces_) continue;
      piece = 0;
      ++outer;
    }
    return true;
  }

 private:
  const Problem& p_;
  TileSize size_;
  int64_t per_group_ = CeilDiv(p_.columns.size, size_.columns) * size_.owners;  // tiles in a group of planes
  // The loop of the planes at `level_` is cut into pieces of so many steps.
  int level_;
  int64_t planes_per_step_ = 1;
  int64_t pieces_;
  int64_t steps_;
};

}  // namespace aicpu::lib_impl::scatter
