// What a call may use.
#pragma once

#include <algorithm>

#include "aicpu/call_options.h"
#include "aicpu/types.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

// A plain value, from which a plan takes its teams and the sizes of its buffers.
struct Budget {
  int threads = 1;
  Executor* executor = nullptr;  // null for the library's pool
  int64_t scratch = INT64_MAX;   // the most bytes that a plan may take
  int thrift = 0;                // how many plans have taken too much scratch

  // The team for work that is worth `wanted` threads.
  Team Take(int64_t wanted) const { return wanted < 2 || threads < 2 ? Team() : TakeSeveral(wanted); }

  // Gives up some speed for memory: first the strategies that only speed things up, then the sizes of buffers, and
  // then threads too. False if there is nothing left to give.
  bool Tighten();
  bool thrifty() const { return thrift > 0; }
  // What is left of a buffer's usual size.
  int64_t Shrunk(int64_t usual, int64_t least = 1) const {
    return thrift < 2 ? usual : std::max(usual >> (thrift - 1), std::min(least, usual));
  }

 private:
  Team TakeSeveral(int64_t wanted) const;
};

// Where a call's threads and memory come from.
struct Host : CallOptions {
  DeviceType type = HOST;

  int ThreadCount() const;
  // Inside a shard this is one thread, as nested work runs inline.
  Budget Available() const;
};

}  // namespace aicpu::lib_impl
