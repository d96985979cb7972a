// What one replay varies, and what is seen of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "aicpu/errors.h"

namespace aicpu_check {

// Where each buffer lies in its pages.
enum class Placement {
  kUnguarded,   // with zeros all around, and inputs that can be written
  kAlignedEnd,  // as close before a guard page as Eigen's alignment allows
  kExactEnd,    // right before a guard page
  kStart,       // right after a guard page
};

// How ParallelFor splits its work. Except with kThreads, shards run one at a time, so that a replay repeats.
enum class Shards {
  kWhole,     // a single shard, whatever the grain
  kInOrder,   // a shard for each CPU
  kReversed,  // a shard for each CPU, from the last to the first
  kFinest,    // a shard for each grain, from the last to the first
  kThreads,   // a shard for each CPU, all at once
};

struct Setup {
  Placement placement = Placement::kAlignedEnd;
  std::optional<char> fill;  // the byte that outputs start as; with none, they start as in the test
  int cpus = 8;
  Shards shards = Shards::kInOrder;
  bool watch_writes = false;            // the replay ends when two shards write the same byte
  bool second_call = false;             // the kernel has run before in this process
  bool infer = false;                   // runs the op's inference in place of its kernel
  int max_parallel_events = INT32_MAX;  // the replay ends once Trace::parallel_events() passes this

  Setup With(Placement other) const { return Changed(&Setup::placement, other); }
  Setup With(Shards other) const { return Changed(&Setup::shards, other); }
  Setup WithCpus(int other) const { return Changed(&Setup::cpus, other); }
  Setup WithFill(std::optional<char> other) const { return Changed(&Setup::fill, other); }

  template <typename Member>
  Setup Changed(Member Setup::*member, const Member& value) const {
    Setup setup = *this;
    setup.*member = value;
    return setup;
  }
};

// Code addresses in the program's file, from the innermost. The unused ones are 0.
using Frames = std::array<uintptr_t, 24>;

// What happened in a replay. The child process writes it as it goes, into memory that it shares with its parent.
struct Trace {
  bool finished = false;
  uint32_t status = 0;
  aicpu::ErrorKind error_kind = aicpu::ErrorKind::kNone;
  char message[256] = {};

  int signal = 0;           // the first fatal signal; SIGALRM means the time limit
  char* address = nullptr;  // of a bad access
  bool wrote = false;       // that access is a write
  Frames frames = {};       // of the signal, or else of the write in `overlap`

  bool asked_cpus = false;
  int sites_called = 0;  // places in the code that called ParallelFor
  int sites_split = 0;   // those places that had more than one grain of work
  Frames split_frames = {};

  // The first ParallelFor with a grain of 0 or less, whose work CANN would skip.
  int64_t skipped_total = 0;
  int64_t skipped_grain = 0;
  Frames skipped_frames = {};

  char* overlap = nullptr;    // a byte that two shards wrote
  int64_t overlap_begin = 0;  // the range of the second of those shards
  int64_t overlap_end = 0;

  // If this count is higher for a larger call, that call took a parallel path which the smaller one did not.
  int parallel_events() const { return asked_cpus + sites_called + sites_split; }
};

}  // namespace aicpu_check
