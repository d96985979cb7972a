#include "ops/copy_view.h"

#include "base/dtypes.h"
#include "ops/streaming.h"
#include "simd/mover.h"
#include "simd/prefetch.h"
#include "simd/stream.h"

namespace aicpu::lib_impl {

void CopyView(const View& to, const View& from, const Machine& machine, const Team& team) {
  constexpr int64_t kGrain = 4 * kKiB;
  const int64_t width = InfoOf(to.dtype).width;
  const Mover mover = Mover::Copying(width, machine);
  LoopNest<2> nest(to.dims, {&to, &from});
  nest.OrderBy(Mover::kTo);
  const auto [length, step] = nest.innermost();
  const bool long_runs = step[Mover::kTo] == 1 && step[Mover::kFrom] == 1 && length * width >= kLongRunBytes;
  const Streaming streaming(machine, team, 0, long_runs ? nest.size() * width : 0);
  streaming.For(team, nest.size(), kGrain / width, [&](Shard shard, bool stream) {
    if (!stream) return mover.Move(to.data, from.data, nest, shard.begin, shard.end);
    StreamWriter writer(to.data);
    nest.ForEachRun(shard.begin, shard.end, [&](const Offsets<2>& at, int64_t count) {
      writer.MoveTo(to.as<char>() + at[Mover::kTo] * width);
      writer.AppendFetching(from.as<char>() + at[Mover::kFrom] * width, count * width);
    });
  });
}

}  // namespace aicpu::lib_impl
