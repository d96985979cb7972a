// A tile is the work that a thread takes at a time: a group of whole planes, a strip of one plane's columns, or a
// band of rows. Tiles share no cell, so threads need no locks, and each cell gets its updates in order. Where
// several threads take one tile, each owns some of its rows.
#pragma once

#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

enum class Along { kPlanes, kRows, kColumns };

// A box of the indices. It takes some steps of one of the planes' loops, and the loops within that one whole.
struct Tile {
  // Some rows of the one plane at `corner`.
  static Tile OfRows(const Problem& p, const Steps& corner, int64_t first_update, int64_t rows) {
    Tile tile;
    tile.corner = corner.Moved(p.rows.step, first_update);
    tile.level = p.planes.depth() - 1;
    tile.steps = 1;
    tile.rows = rows;
    tile.columns = p.columns.size;
    tile.length = p.length;
    return tile;
  }

  bool HasSizeOf(const Tile& other) const {
    return steps == other.steps && rows == other.rows && columns == other.columns && length == other.length;
  }

  // Calls visit(loop, packed_step, along) for the loops over the tile's cells, from the outermost in memory on. The
  // packed step is that of a buffer which holds just those cells.
  template <typename Visit>
  void ForEachLoop(const Problem& p, const Visit& visit) const {
    const int rows_level = std::max(p.rows_level, level);
    for (int at = level; at <= p.planes.depth(); ++at) {
      if (at == rows_level) visit(Loop<kTensors>{length, p.rows.step}, PlanesFrom(p, at) * columns, Along::kRows);
      if (at == p.planes.depth()) break;
      const int64_t packed_step = PlanesFrom(p, at + 1) * (at < rows_level ? length : 1) * columns;
      visit(Loop<kTensors>{SizeAt(p, at), p.planes[at].step}, packed_step, Along::kPlanes);
    }
    visit(Loop<kTensors>{columns, p.columns.step}, 1, Along::kColumns);
  }

  int64_t CellCount(const Problem& p) const { return PlanesFrom(p, level) * length * columns; }

  Steps corner;
  int level;  // which of the planes' loops it cuts
  int64_t steps;
  int64_t rows;  // of the indices
  int64_t first_column = 0;
  int64_t columns;
  // The rows of y that its cells lie in: all of them, unless it is a band.
  int64_t first_row = 0;
  int64_t length;
  int64_t part = 0;  // the number of its band, or of the owner that takes it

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
  int64_t owners = 1;     // how many threads share the rows of each; see owners.h
  int64_t band_rows = 0;  // for sorted indices, how many rows of y a tile has; 0 for all

  // Into how many parts the rows are cut.
  int64_t PartsOf(const Problem& p) const { return band_rows > 0 ? CeilDiv(p.length, band_rows) : owners; }
};

// Cuts a problem into tiles, and numbers them. Each band, or each owner of a tile, gets a number of its own.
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
      const int64_t strip = parts_ == 1 ? within_group : within_group / parts_;
      const int64_t column = strip * size_.columns;
      Tile tile;
      tile.corner = p_.planes.At((outer * cut_size + step) * planes_per_step_).Moved(p_.columns.step, column);
      tile.level = level_;
      tile.steps = std::min(steps_, cut_size - step);
      tile.rows = p_.rows.size;
      tile.first_column = column;
      tile.columns = std::min(size_.columns, p_.columns.size - column);
      tile.length = p_.length;
      tile.part = within_group - strip * parts_;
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
  int64_t parts_ = size_.PartsOf(p_);
  int64_t per_group_ = CeilDiv(p_.columns.size, size_.columns) * parts_;  // tiles in a group of planes
  // The loop of the planes at `level_` is cut into pieces of so many steps.
  int level_;
  int64_t planes_per_step_ = 1;
  int64_t pieces_;
  int64_t steps_;
};

}  // namespace aicpu::lib_impl::scatter
