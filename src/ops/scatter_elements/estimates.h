// How long the parts of a scatter take one thread, in nanoseconds. The strategies add these up to price themselves.
// The factors were fitted with `scripts/bench --strategies` on a Zen 3.
#pragma once

#include "ops/indexed/blocks.h"
#include "platform/machine.h"

namespace aicpu::lib_impl::scatter {

class Estimates {
 public:
  Estimates(const Problem& problem, const Machine& machine);

  const Problem& problem() const { return p_; }

  // Passing once over a tensor's memory, in strips of so many columns.
  double Pass(Tensor tensor, int64_t columns) const;
  // Reading the indices and the updates, in such strips.
  double Reading(int64_t columns) const;
  // Copying data to y in such strips, whether or not the stores bypass the cache. In place it is free.
  double Copying(int64_t columns, bool streams = false) const;

  // Applying all updates in such strips, to cells that lie within so many bytes.
  double Updating(int64_t columns, int64_t within, CellLayout layout) const;
  // What that adds if the cells are those of y, and have not just been brought into the cache. They may be
  // `prefetched` in order.
  double ColdCells(int64_t within, bool prefetched) const;
  // Combining one row of so many updates, with everything in the first-level cache.
  double CombiningRow(int64_t columns, CellLayout layout) const;
  // What each such row saves if it is summed with no decoding, which an owner cannot do.
  double SavedUndecoded(int64_t columns) const;
  // Waiting for a row of so many bytes that lies anywhere within a range.
  double FindingRow(int64_t row_bytes, int64_t within) const;
  // Loading and finishing one wide cell.
  double WideCell() const;

  // How many bytes the whole call passes over.
  int64_t traffic() const { return traffic_; }
  // How many bytes of memory a tensor's elements take up, counting the gaps within a cache line.
  int64_t BytesOf(Tensor tensor) const { return bytes_[tensor]; }

 private:
  double UpdatingCell(int64_t columns, int64_t within, CellLayout layout) const;

  // How many steps the reduction itself takes, for one cell and with no vectors.
  double ReducerSteps() const;

  const Problem& p_;
  const Machine& machine_;
  const double step_ = machine_.costs.step;
  // Forgetting and counting go over the indices again.
  const double passes_ = 1 + (p_.include_self ? 0 : 0.7) + (p_.accumulator.counts ? 0.5 : 0);
  std::array<int64_t, kTensors> bytes_ = {};
  std::array<int64_t, kTensors> counts_ = {};   // of distinct elements
  std::array<double, kTensors> in_order_ = {};  // the time of a pass
  int64_t traffic_ = 0;
  double short_run_ = 0;  // what starting a run adds to its bytes
};

}  // namespace aicpu::lib_impl::scatter
