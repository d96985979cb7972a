#include "threads/budget.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "threads/executor.h"
#include "threads/thread_state.h"

namespace aicpu::lib_impl {

Team Budget::TakeSeveral(int64_t wanted) const {
  // Enough that the others can take over from a late or slow thread. Small work has fewer, as each has its set-up.
  constexpr int64_t kMaxShardsPerThread = 8;
  const int count = static_cast<int>(std::min<int64_t>(wanted, threads));
  return {executor, count, static_cast<int>(std::min(CeilDiv(wanted, count), kMaxShardsPerThread))};
}

int Host::ThreadCount() const {
  if (executor != nullptr) return ThreadsOf(*executor);
  return type == HOST ? GetNumThreads() : 1;
}

Budget Host::Available() const { return {CurrentRole().in_shard ? 1 : ThreadCount(), executor}; }

}  // namespace aicpu::lib_impl
