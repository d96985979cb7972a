// Walks a region of a dense problem's updates in order, a block at a time, and turns each block's indices into offsets
// of cells.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ops/planning.h"
#include "ops/scatter_elements/problem.h"
#include "simd/half.h"

namespace aicpu::lib_impl::scatter_elements {

// Some columns of some rows of some planes.
struct Region {
  int64_t first_plane;
  int64_t planes;
  int64_t first_row;
  int64_t rows;
  int64_t first_column;
  int64_t columns;
};

// The offset of a region's first cell in the data.
inline int64_t CornerOf(const Problem& problem, const Region& region) {
  return region.first_plane * problem.plane_cells() + region.first_column;
}

// Strip number `unit`, when every plane is cut into strips of `columns` columns.
inline Region StripOf(const Problem& problem, int64_t columns, int64_t unit) {
  const int64_t strips = CeilDiv(problem.columns, columns);
  const int64_t first_column = unit % strips * columns;
  return {unit / strips, 1, 0, problem.rows, first_column, std::min(columns, problem.columns - first_column)};
}

// Update k belongs in cell origin + offsets[k], counted from the region's first cell.
struct Block {
  int64_t origin;
  const int64_t* offsets;
  const char* updates;  // as wide as the cells
  int64_t count;
  Upcoming upcoming;
};

class Walker {
 public:
  // Long enough to hide the calls, and short enough that reading ahead overlaps with the work on it.
  static constexpr int64_t kBlock = 256;

  // For regions of up to `columns` columns, whose rows of cells are `cell_stride` apart.
  Walker(const Problem& problem, int64_t columns, int64_t cell_stride);

  // The region may have several planes only if it is all of each.
  template <typename Visit>
  void Walk(Region region, const Visit& visit) const {
    const Problem& p = problem_;
    alignas(kCacheLine) int64_t offsets[kBlock];
    alignas(kCacheLine) float wide[kBlock];
    for (int64_t plane = 0; plane < region.planes; plane += planes_per_block_) {
      const int64_t planes = std::min(planes_per_block_, region.planes - plane);
      for (int64_t row = region.first_row, end = row + region.rows; row < end; row += rows_per_block_) {
        const int64_t rows = planes * std::min(rows_per_block_, end - row);
        for (int64_t column = 0; column < region.columns; column += kBlock) {
          const int64_t count = rows * std::min(kBlock, region.columns - column);
          const int64_t at = ((region.first_plane + plane) * p.rows + row) * p.columns + region.first_column + column;
          const Indices indices = IndicesOf(p.indices) + at;
          const char* updates = p.updates.as<char>() + at * p.updates.width;
          const Upcoming upcoming{AddressOf(indices.data()) + ahead_ * indices.width(), indices.width(),
                                  AddressOf(updates) + ahead_ * p.updates.width, p.updates.width};
          if (!DecodeIndices(indices, count, p.length, cell_stride_, bases_, offsets)) p.RefuseBadIndex();
          if (p.widened) {
            WidenHalves(p.updates.dtype, updates, count, wide);
            updates = reinterpret_cast<const char*>(wide);
          }
          visit(Block{plane * p.length * cell_stride_ + column, offsets, updates, count, upcoming});
        }
      }
    }
  }

  // Applies the region's updates. `cells` is its first cell.
  void Scatter(Region region, char* cells) const;

 private:
  const Problem& problem_;
  int64_t cell_stride_;
  // A block spans several rows, or several planes, where they are short and contiguous.
  int64_t rows_per_block_ = 1;
  int64_t planes_per_block_ = 1;
  int64_t ahead_ = kBlock;  // from one block to the one that is fetched meanwhile
  alignas(kCacheLine) int64_t bases_[kBlock];
};

}  // namespace aicpu::lib_impl::scatter_elements
