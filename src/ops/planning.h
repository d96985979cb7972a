// What the planners of all ops share.
#pragma once

#include "aicpu/logging.h"
#include "core/call.h"
#include "ops/unported.h"
#include "simd/indices.h"

namespace aicpu::lib_impl {

// Handing work to another thread costs a few microseconds. A thread is worth that for about 10 microseconds of work, in
// which a core moves this much through its cache.
inline constexpr int64_t kBytesPerThread = 256 * kKiB;

// Tells a debug log how the call will run. The tests read this to see that they reach every strategy.
[[gnu::cold]] void WritePlan(const char* strategy, const Team& team);
inline void LogPlan(const char* strategy, const Team& team) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan(strategy, team);
}

// Whether, by a few samples, indices that are `stride` apart pick cells that are in cache together. One index more
// means `cell_bytes` further on.
bool LandsNearby(Indices indices, int64_t count, int64_t stride, int64_t cell_bytes);

inline Indices IndicesOf(const Operand& tensor) { return {tensor.dtype, tensor.data}; }

}  // namespace aicpu::lib_impl
