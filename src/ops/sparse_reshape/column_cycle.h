// Long rows are made without interleaving: each lane of a vector takes its row's position, and works out the one
// coordinate that it stores, as position / inner - position / outer * dim. The lanes go round and round the columns, so
// these tables do too, and any vector's constants are one load.
#pragma once

#include "ops/sparse_reshape/blocks.h"

namespace aicpu::lib_impl::sparse_reshape {

struct ColumnCycle {
  static constexpr int64_t kMostColumns = 16;  // the tables are on the stack
  static constexpr int64_t kLength = kMostColumns + kVectorRows;

  struct Divisors {
    void Set(int64_t at, const Divisor& divisor) {
      multipliers[at] = divisor.NarrowMultiplier();
      shifts[at] = divisor.shift;
      reciprocals[at] = 1 / static_cast<double>(divisor.value);
    }

    uint32_t multipliers[kLength];
    uint32_t shifts[kLength];
    double reciprocals[kLength];
  };

  explicit ColumnCycle(const Shapes& shapes) : columns(shapes.to_rank) {
    Divisor stride(1);
    for (int64_t column = columns - 1; column >= 0; --column) {
      const int64_t dim = shapes.to[column];
      const Divisor span(stride.value * dim);
      for (int64_t at = column; at < columns + kVectorRows; at += columns) {
        inner.Set(at, stride);
        outer.Set(at, span);
        word_dims[at] = static_cast<uint32_t>(dim);
        double_dims[at] = static_cast<double>(dim);
      }
      stride = span;
    }
  }

  int64_t columns;
  Divisors inner;
  Divisors outer;
  uint32_t word_dims[kLength];
  double double_dims[kLength];
};

}  // namespace aicpu::lib_impl::sparse_reshape
