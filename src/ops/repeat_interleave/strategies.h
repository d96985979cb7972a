// The strategies of RepeatInterleave.
#pragma once

#include "ops/repeat_interleave/problem.h"
#include "ops/repeat_interleave/runs.h"
#include "ops/strategy_set.h"
#include "ops/streaming.h"

namespace aicpu::lib_impl::repeat_interleave {

// One copy at a time, and in views one element at a time.
struct Plain : Plan {
  static constexpr const char* kName = "plain";
  static constexpr int64_t kMostUnplanned = 64;
  static std::optional<Plain> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  static void Run(const Problem& p);
};

// What the strategies share whose threads split y by its bytes, so that they can share even a single run.
struct ByBytes : Plan {
  static constexpr int64_t kGrain = 4 * kKiB;

  // For a loop that takes so many steps, besides the time to reach memory.
  ByBytes(const Problem& p, const Machine& machine, const Budget& budget, double steps, bool can_stream);

  Streaming streaming;
  int64_t buffer_bytes;  // how much of x is loaded at a time
};

// What the strategies share that write one run after another. Their loops are for dense tensors, so views reach them in
// blocks: some slices and their counts are loaded into buffers, which makes a small dense problem.
class RunByRun : public ByBytes {
 public:
  RunByRun(const Problem& p, const Machine& machine, const Budget& budget, VectorLoop loop, double steps,
           bool can_stream = false);
  void Run(const Problem& p, const Workspace& workspace) const;

 private:
  void RunInBlocks(const Problem& p, const Workspace& workspace, const Runs& runs, Shard shard) const;

  VectorLoop loop_;
  int64_t block_slices_ = 0;
  int64_t block_y_bytes_ = INT64_MAX;
  Region x_buffer_;
  Region counts_buffer_;
  Region y_buffer_;
};

// One count for all, and short runs of short slices: it loads several slices, and shuffles them for each store. It
// reads the rows of a view where they lie, if each is a whole number of loads.
struct Shuffle : RunByRun {
  static constexpr const char* kName = "shuffle";
  static constexpr int64_t kMaxRunBytes = 128;
  static constexpr int64_t kMaxStepBytes = 2 * kMaxRunBytes;  // what one load may turn into
  static std::optional<Shuffle> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  void Run(const Problem& p, const Workspace& workspace) const;
};

// Any runs of short slices: it spreads one over a vector, and stores that as often as its run needs.
struct Broadcast : RunByRun {
  static constexpr const char* kName = "broadcast";
  static std::optional<Broadcast> Propose(const Problem& p, const Machine& machine, const Budget& budget);
};

// Slices of up to a page: it stores their vectors once for each copy.
struct Stamp : RunByRun {
  static constexpr const char* kName = "stamp";
  static std::optional<Stamp> Propose(const Problem& p, const Machine& machine, const Budget& budget);
};

// Long slices: it loads a chunk of one, and writes that to each of its copies.
struct Chunks : ByBytes {
  static constexpr const char* kName = "chunks";
  static std::optional<Chunks> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  void Run(const Problem& p, const Workspace& workspace) const;

  Region buffer = {};
};

// Short slices whose counts vary, but come round again: it records the shuffles for a piece of one period, and replays
// them on the others.
struct Replay : Plan {
  static constexpr const char* kName = "replay";
  static std::optional<Replay> Propose(const Problem& p, const Machine& machine, const Budget& budget);
  void Run(const Problem& p, const Workspace& workspace) const;

  // The most that one recording covers, which keeps it in the first-level cache.
  static constexpr int64_t kMaxInputBytes = 8 * kKiB;
  static constexpr int64_t kMaxOutputBytes = 20 * kKiB;
  static constexpr int64_t kRecordingBytes = 30 * kKiB;

  bool cuts_periods = false;  // a shard is some copies of every period, and not some whole periods
  int64_t grain = 0;
  Region recording;
  Region x_buffer;
  Region y_buffer;
};

using Strategies = StrategySet<Plain, Shuffle, Broadcast, Stamp, Chunks, Replay>;

}  // namespace aicpu::lib_impl::repeat_interleave
