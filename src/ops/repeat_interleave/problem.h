#pragma once

#include "ops/planning.h"
#include "ops/repeat_interleave/counts.h"

namespace aicpu::lib_impl::repeat_interleave {

// A place in y: `skip` bytes into the run of this slice.
struct Start {
  int64_t slice;
  int64_t position;  // slice % period
  int64_t skip;
};

// In row-major order, x is a row of slices, and y a row of runs: each run is one slice, repeated. Slice i has
// counts[i % period] copies, so the period is 1 if all share a count. y is not empty.
struct Problem {
  const Operand& x;
  const Operand& repeats;
  const Operand& y;
  const CountTotals& totals;  // of the counts, if the period is over 1
  int64_t slices;
  int64_t slice_bytes;
  int64_t period;
  int64_t copies_per_period;

  int64_t size() const { return std::max(slices, y.elements); }
  Indices counts() const { return IndicesOf(repeats); }
  int64_t periods() const { return slices / period; }
  int64_t copies() const { return y.bytes / slice_bytes; }
  bool dense() const { return x.dense() && y.dense() && (period == 1 || repeats.dense()); }

  // What it adds to a loop's steps to load x and store y through buffers, where they are not dense.
  double StepsForViews() const;
  // Where this byte of y is.
  Start Locate(int64_t byte) const;
};

}  // namespace aicpu::lib_impl::repeat_interleave
