// Which threads run an op's shards: the library's pool, or the host's own.
#pragma once

#include <functional>

#include "aicpu/export.h"

namespace aicpu {

// Sizes the library's pool, the calling thread included, even above the number of CPUs. A count below 1 restores the
// default: AICPU_NUM_THREADS, else MAX_COMPILE_CORE_NUMBER, else what CPU affinity and the cgroup quota allow.
AICPU_API void SetNumThreads(int count);
AICPU_API int GetNumThreads();

// A host's own threads. A call that has an executor starts no thread in the library.
class AICPU_API Executor {
 public:
  virtual ~Executor() = default;
  virtual int NumThreads() const = 0;
  // Calls task(0) to task(tasks - 1), in any order and on any threads, and returns when all have run.
  // Tasks never throw, wait for each other or call Run again.
  virtual void Run(int tasks, const std::function<void(int)>& task) = 0;
};

}  // namespace aicpu
