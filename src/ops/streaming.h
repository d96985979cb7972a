// How to write an output in order: as much as stays in cache beside the inputs goes there, and the rest is streamed if
// the CPU gains by that. Either way alone is slower by half at some size, which differs from machine to machine.
#pragma once

#include <algorithm>

#include "platform/machine.h"
#include "threads/team.h"

namespace aicpu::lib_impl {

class Streaming {
 public:
  // None.
  Streaming() = default;

  Streaming(const Machine& machine, const Team& team, int64_t input_bytes, int64_t output_bytes) {
    const int64_t room = std::max<int64_t>(machine.caches.last - input_bytes, 0);
    if (output_bytes <= room || !machine.StreamingPays(team.count())) return;
    output_bytes_ = output_bytes;
    cached_bytes_ = room;
  }

  bool any() const { return output_bytes_ > 0; }

  // Like the team's AllShards, but it calls write(shard, stream).
  template <typename Write>
  bool AllShards(const Team& team, int64_t total, int64_t grain, const Write& write) const {
    return team.AllShards(total, grain, [&](Shard shard) {
      if (!any()) return write(shard, false);
      const auto cached = static_cast<int64_t>(static_cast<Uint128>(shard.size()) * cached_bytes_ / output_bytes_);
      const int64_t border = shard.begin + RoundDown(cached, grain);
      return (border == shard.begin || write(Shard{shard.begin, border, shard.slot}, false)) &&
             write(Shard{border, shard.end, shard.slot}, true);
    });
  }

  // The same for writes that cannot fail.
  template <typename Write>
  void For(const Team& team, int64_t total, int64_t grain, const Write& write) const {
    AllShards(team, total, grain, [&](Shard shard, bool stream) {
      write(shard, stream);
      return true;
    });
  }

 private:
  int64_t output_bytes_ = 0;
  int64_t cached_bytes_ = 0;
};

}  // namespace aicpu::lib_impl
