// Makes a recorded call again.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arena.h"
#include "call.h"
#include "setup.h"

namespace aicpu_check {

inline double time_limit = 10;  // of each replay, in seconds

struct Outcome {
  Setup setup;
  Arena arena;
  Trace trace = {};
  std::vector<Spec> specs = {};  // of the outputs, afterwards
  int wait_status = 0;
  std::string log = {};  // what a process that did not finish printed
  double seconds = 0;    // of CPU time

  bool returned(uint32_t status) const { return trace.finished && trace.status == status; }
  bool is_clean() const { return trace.finished && !FindBadAccess(); }
  bool is_quick() const { return seconds < 0.005; }
  // Even if each of 48 shards does as much, on a busy machine.
  bool is_far_from_limit() const { return seconds * 200 < time_limit; }
  bool ran_out_of_memory() const { return std::string_view(trace.message).find("out of memory") != std::string::npos; }
  // Where a bad access or a stray write fell, if that is in or beside a buffer.
  std::optional<Spot> FindBadAccess() const;
  std::string_view BytesOf(const Call& call, int operand) const;
};

// In a child process.
Outcome Replay(const Call& call, const Setup& setup);
// In this one, with no time limit and no signal handlers, for a debugger.
void ReplayHere(const Call& call, const Setup& setup);

}  // namespace aicpu_check
