// How to write an output in order: as much as stays in cache beside the inputs goes there, and the rest is streamed if
// the CPU gains by that. Either way alone is slower by half at some size, which differs from machine to machine.
#pragma once

#include <algorithm>

#include "ops/unported.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

class OutputPlan {
 public:
  // `output_bytes` is 0 for a loop that cannot stream.
  OutputPlan(const Team& team, int64_t input_bytes, int64_t output_bytes)
      : team_(team),
        output_bytes_(output_bytes),
        cached_bytes_(input_bytes + output_bytes > kLastCacheBytes && StreamingPays(team.count())
                          ? std::max<int64_t>(kLastCacheBytes - input_bytes, 0)
                          : output_bytes) {}

  bool streams() const { return cached_bytes_ < output_bytes_; }

  // Like the team's For, but it calls write(shard, stream).
  template <typename Write>
  void For(int64_t total, int64_t grain, const Write& write) const {
    team_.For(total, grain, [&](Shard shard) {
      if (!streams()) return write(shard, false);
      const auto cached = static_cast<int64_t>(static_cast<Uint128>(shard.size()) * cached_bytes_ / output_bytes_);
      const int64_t border = shard.begin + RoundDown(cached, grain);
      if (border > shard.begin) write(Shard{shard.begin, border, shard.slot}, false);
      write(Shard{border, shard.end, shard.slot}, true);
    });
  }

 private:
  Team team_;
  int64_t output_bytes_;
  int64_t cached_bytes_;
};

}  // namespace aicpu::lib_impl
