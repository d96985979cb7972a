// Reduces lists of rows into their cells. Updates that must first be multiplied by weights, or that are slow to read
// where they lie, go through a buffer that stays in the first-level cache.
#pragma once

#include "ops/indexed/block_reader.h"
#include "ops/indexed/loops/row_sums.h"
#include "ops/indexed/loops/weights.h"
#include "ops/indexed/problem.h"

namespace aicpu::lib_impl::scatter {

// Up to a block's worth of rows.
struct RowList {
  Targets cells;
  Sources updates;
  Weights weights;  // if the problem has any
  int64_t count;
  int64_t columns;
  Upcoming later_indices;
};

class RowCombiner {
 public:
  struct Buffers {
    BlockTable offsets;  // of the rows in `rows`
    alignas(kCacheLine) char rows[16 * kKiB];
  };

  RowCombiner(const Problem& problem, const Machine& machine, Buffers& buffers)
      : p_(problem), mover_(Mover::Copying(p_.width, machine)), buffers_(buffers) {}

  // Sets the cells to the reduction's identity.
  void Forget(const Targets& cells, int64_t count, int64_t columns) const;
  // If the rows of updates are evenly spaced, `row_step` says how far.
  void Combine(const RowList& list, std::optional<int64_t> row_step = std::nullopt);

  // Whether Sum can take lists that have these steps and columns.
  bool CanSum(const RowList& list) const;
  // Adds the list's updates to these cells, in place of its own, as far as a SumLoop goes. Returns how many rows.
  int64_t Sum(const RowList& list, const PickedRows& cells, std::optional<int64_t> row_step) const {
    return sum_({cells, list.updates, row_step, p_.weighted ? &list.weights : nullptr, list.count, list.columns});
  }

 private:
  bool WorthPacking(const RowList& list, int64_t row_step) const;
  template <typename Fill>
  void CombineInPieces(const RowList& list, int64_t most_row_bytes, const Fill& fill);

  const Problem& p_;
  const Mover mover_;
  Buffers& buffers_;
  const RowLoop combine_ = RowLoopFor(p_.dtype, p_.reduction);
  const SumLoop sum_ = p_.reduction == Reduction::kAdd ? SumLoopFor(p_.dtype) : nullptr;
  int64_t tabulated_columns_ = 0;  // the length of the rows that the buffers' offsets are for
};

}  // namespace aicpu::lib_impl::scatter
