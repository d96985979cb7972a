// What the planners of all ops share.
#pragma once

#include <algorithm>

#include "aicpu/logging.h"
#include "runtime/arithmetic.h"
#include "runtime/call.h"
#include "simd/indices.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl {

// Handing work to another thread costs a few microseconds. A thread is worth that for about 10 microseconds of work, in
// which a core moves this much through its cache.
inline constexpr int64_t kBytesPerThread = 256 * kKiB;

// What a core can keep close: the second-level cache of current server cores is this or more.
inline constexpr int64_t kCacheBytes = 512 * kKiB;

// What one call can count on keeping in the last cache, and what each of several threads can. These are constants
// because virtual machines report the whole host's cache.
inline constexpr int64_t kLastCacheBytes = 16 * kMiB;
inline constexpr int64_t kSharedCacheBytes = 4 * kMiB;

// Tells a debug log how the call will run. The tests read this to see that they reach every strategy.
[[gnu::cold]] void WritePlan(const char* strategy, const Workers& team);
inline void LogPlan(const char* strategy, const Workers& team) {
  if (IsLogEnabled(LogLevel::kDebug)) WritePlan(strategy, team);
}

// Whether, by a few samples, indices that are `stride` apart pick cells that are in cache together. One index more
// means `cell_bytes` further on.
bool LandsNearby(Indices indices, int64_t count, int64_t stride, int64_t cell_bytes);

// How to write an output in order: as much as stays in cache beside the inputs goes there, and the rest is streamed.
// Either way alone is slower by half at some size, and where that size lies differs from machine to machine.
class OutputPlan {
 public:
  OutputPlan(int64_t input_bytes, int64_t output_bytes)
      : output_bytes_(output_bytes),
        cached_bytes_(std::clamp<int64_t>(kLastCacheBytes - input_bytes, 0, output_bytes)) {}

  bool streams() const { return cached_bytes_ < output_bytes_; }

  // Like team.For, but it calls write(shard, stream).
  template <typename Write>
  void For(const Workers& team, int64_t total, int64_t grain, const Write& write) const {
    team.For(total, grain, [&](Shard shard) {
      if (!streams()) return write(shard, false);
      const auto cached = static_cast<int64_t>(Uint128(shard.size()) * cached_bytes_ / output_bytes_);
      const int64_t border = shard.begin + RoundDown(cached, grain);
      if (border > shard.begin) write(Shard{shard.begin, border, shard.slot}, false);
      write(Shard{border, shard.end, shard.slot}, true);
    });
  }

 private:
  int64_t output_bytes_;
  int64_t cached_bytes_;
};

inline Indices IndicesOf(const TensorView& tensor) { return {tensor.dtype, tensor.data}; }

}  // namespace aicpu::lib_impl
