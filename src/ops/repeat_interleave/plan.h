#pragma once

#include "ops/planning.h"
#include "ops/repeat_interleave/runs.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::repeat_interleave {

// x is a row of slices, and slice i has counts[i % period] copies. y is not empty.
struct Problem {
  int64_t slices;
  int64_t slice_bytes;
  int64_t period;
  int64_t copies_per_period;
  bool dense_inputs = true;
  bool dense_output = true;

  bool dense() const { return dense_inputs && dense_output; }
  int64_t periods() const { return slices / period; }
  int64_t x_bytes() const { return slices * slice_bytes; }
  int64_t y_bytes() const { return periods() * copies_per_period * slice_bytes; }
};

// The most that one recording covers, which keeps it in the first-level cache.
inline constexpr int64_t kMaxReplayedInput = 8 * kKiB;
inline constexpr int64_t kMaxReplayedOutput = 20 * kKiB;
inline constexpr int64_t kRecordingBytes = 30 * kKiB;

// How the tensors reach the loops; see routes.h.
enum class Route { kWhole, kBlocks, kChunks, kReplay };

struct Plan : BasicPlan {
  Route route = Route::kWhole;
  VectorLoop vector_loop = nullptr;  // null if runs are only copied
  int64_t grain = 4 * kKiB;          // bytes of y, or what a replay cuts
  Streaming streaming;
  bool prefetch = false;      // copies prefetch y ahead
  bool cuts_periods = false;  // a replay's threads take some copies of every period, and not some periods
  Region recording;
  // What views go through.
  int64_t buffer_bytes = 0;
  int64_t block_slices = 0;
  int64_t block_y_bytes = 0;
  Region x_buffer;
  Region counts_buffer;
  Region y_buffer;
};

Plan MakePlan(const Problem& problem, const Machine& machine, const Budget& budget);

}  // namespace aicpu::lib_impl::repeat_interleave
