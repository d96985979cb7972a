// What a call may use.
#pragma once

#include "aicpu/threads.h"
#include "aicpu/types.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

// A plain value, from which a plan takes its teams.
struct Budget {
  int threads = 1;
  Executor* executor = nullptr;  // null for the library's pool

  // The team for work that is worth `wanted` threads.
  Team Take(int64_t wanted) const { return wanted < 2 || threads < 2 ? Team() : TakeSeveral(wanted); }

 private:
  Team TakeSeveral(int64_t wanted) const;
};

// Where a call's threads come from.
struct Host {
  DeviceType type = HOST;
  Executor* executor = nullptr;

  int ThreadCount() const;
  // Inside a shard this is one thread, as nested work runs inline.
  Budget Available() const;
};

}  // namespace aicpu::lib_impl
