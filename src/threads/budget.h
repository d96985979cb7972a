// What a call may use.
#pragma once

#include "aicpu/call_options.h"
#include "aicpu/types.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

// A plain value, from which a plan takes its teams and its scratch.
struct Budget {
  int threads = 1;
  Executor* executor = nullptr;  // null for the library's pool
  int64_t scratch = INT64_MAX;   // the most bytes that a plan may take

  // The team for work that is worth `wanted` threads.
  Team Take(int64_t wanted) const { return wanted < 2 || threads < 2 ? Team() : TakeSeveral(wanted); }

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
