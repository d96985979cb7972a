#pragma once

#include <sched.h>
#include <unistd.h>

#include <algorithm>

namespace aicpu::lib_impl {

// The CPUs that the process may use, as far as this thread's mask and the main thread's show. Either may be pinned.
class ProcessAffinity {
 public:
  ProcessAffinity() {
    for (pid_t thread : {0, getpid()}) {
      Mask mask = {};
      sched_getaffinity(thread, sizeof(mask), mask);
      CPU_OR_S(sizeof(mask), mask_, mask_, mask);
    }
  }

  int Count() const { return std::max(CPU_COUNT_S(sizeof(mask_), mask_), 1); }
  void ApplyToThisThread() const { sched_setaffinity(0, sizeof(mask_), mask_); }

 private:
  using Mask = cpu_set_t[8];  // room for Linux's limit of 8192 CPUs
  Mask mask_ = {};
};

}  // namespace aicpu::lib_impl
