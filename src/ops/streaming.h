// How to write an output in order. As much of it as stays in cache beside the inputs is written there, and the rest is
// streamed past the cache, if the CPU gains by that. Caching all of it, or streaming all, is slower at some sizes.
#pragma once

#include <algorithm>

#include "platform/machine.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

class Streaming {
 public:
  // Streams nothing.
  Streaming() = default;

  Streaming(const Machine& machine, const Team& team, int64_t input_bytes, int64_t output_bytes) {
    const int64_t cache = machine.LastCacheOf(team.count());
    // The cache still keeps a good part of data that outgrows it by less than three quarters, which a team gains from.
    const int64_t most_cached = team.count() > 1 ? cache * 7 / 4 : cache;
    if (output_bytes <= std::max<int64_t>(most_cached - input_bytes, 0) || !machine.StreamingPays(team.count())) return;
    output_bytes_ = output_bytes;
    cached_bytes_ = std::max<int64_t>(cache - input_bytes, 0);
  }

  bool any() const { return output_bytes_ > 0; }
  int64_t streamed_bytes() const { return output_bytes_ - cached_bytes_; }

  // Like the team's For, but it calls write(shard, stream). Each shard streams its last part.
  template <typename Write>
  void For(const Team& team, int64_t total, int64_t grain, const Write& write) const {
    team.For(total, grain, [&](Shard shard) {
      if (!any()) return write(shard, false);
      const auto cached = static_cast<int64_t>(static_cast<Uint128>(shard.size()) * cached_bytes_ / output_bytes_);
      const int64_t border = shard.begin + RoundDown(cached, grain);
      if (border > shard.begin) write(Shard{shard.begin, border, shard.slot}, false);
      write(Shard{border, shard.end, shard.slot}, true);
    });
  }

 private:
  int64_t output_bytes_ = 0;
  int64_t cached_bytes_ = 0;
};

}  // namespace aicpu::lib_impl
