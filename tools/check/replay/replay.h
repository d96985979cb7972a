// Makes a recorded call again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/call.h"
#include "replay/arena.h"
#include "replay/setup.h"

namespace aicpu_check {

inline double time_limit = 10;  // of each replay, in seconds

// All that is known of a replay once it has ended.
struct Outcome {
  Setup setup;
  Arena arena;
  Trace trace = {};
  std::vector<Spec> specs = {};  // the outputs as the kernel or the inference left them
  int wait_status = 0;
  std::string log = {};  // what a process that did not finish printed
  double seconds = 0;    // of CPU time

  bool returned(uint32_t status) const { return trace.finished && trace.status == status; }
  // Whether the kernel returned OK, and left each output with the spec that the call declares.
  bool returned_as_declared(const Call& call) const;
  bool is_clean() const { return trace.finished && !FindBadAccess(); }
  bool is_quick() const { return seconds < 0.005; }
  // Whether the replay would end in time even on a busy machine, with each of 48 shards doing as much work again.
  bool is_far_from_limit() const { return seconds * 200 < time_limit; }
  bool ran_out_of_memory() const { return trace.error_kind == aicpu::ErrorKind::kOutOfMemory; }
  // Where a bad access or a stray write fell, if that is in or beside a buffer.
  std::optional<Location> FindBadAccess() const;
  std::string_view BytesOf(const Call& call, int operand) const;
};

// Makes the call in a child process.
Outcome Replay(const Call& call, const Setup& setup);
// Makes the call in this process, with no time limit and no signal handlers, for a debugger.
void ReplayHere(const Call& call, const Setup& setup);

}  // namespace aicpu_check
