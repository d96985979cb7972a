// What one replay varies, and what is seen of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace aicpu_check {

enum class Placement {
  kRoomy,       // with zeros all around, and inputs that can be written
  kAlignedEnd,  // as close before a guard page as Eigen's alignment allows
  kExactEnd,    // right before it
  kStart,       // right after one
};

// All but the last run one shard at a time, so that a replay repeats.
enum class Shards {
  kWhole,     // one, whatever the grain
  kInOrder,   // one for each CPU
  kReversed,  // the same, from the last to the first
  kFinest,    // one for each grain, reversed
  kThreads,   // at once
};

struct Setup {
  Placement placement = Placement::kAlignedEnd;
  std::optional<char> fill;  // of the outputs; none for what they held in the test
  int cpus = 8;
  Shards shards = Shards::kInOrder;
  bool watch_writes = false;   // ends at two shards that write the same byte
  bool second_call = false;    // the kernel has run before in this process
  bool infer = false;          // runs the op's inference in place of its kernel
  int most_paths = INT32_MAX;  // ends once Trace::paths() is above this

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

// The child process writes this as it goes, into memory that it shares with its parent.
struct Trace {
  bool finished = false;
  uint32_t status = 0;
  char message[256] = {};

  int signal = 0;           // the first one; SIGALRM at the time limit
  char* address = nullptr;  // of a bad access
  bool wrote = false;       // that access is a write
  Frames frames = {};       // of the signal, or else of the write in `overlap`

  bool asked_cpus = false;
  int sites_called = 0;  // places in the code that called ParallelFor
  int sites_split = 0;   // those of them that had more than one grain of work
  Frames split_frames = {};

  int64_t skipped_total = 0;  // of a ParallelFor with no grain
  int64_t skipped_grain = 0;
  Frames skipped_frames = {};

  char* overlap = nullptr;    // a byte that two shards wrote
  int64_t overlap_begin = 0;  // the range of the second
  int64_t overlap_end = 0;

  // It grows whenever a larger call takes a new parallel path.
  int paths() const { return asked_cpus + sites_called + sites_split; }
};

}  // namespace aicpu_check
