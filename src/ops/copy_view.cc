#include "ops/copy_view.h"

#include "base/dtypes.h"
#include "ops/streaming.h"
#include "simd/mover.h"
#include "simd/prefetch.h"
#include "simd/stream.h"

namespace aicpu::lib_impl {
namespace {

constexpr int64_t kLeastRun = 8;

// The loop that has the smallest step in the source, other than a step of 0.
int FastestInSource(const LoopNest<2>& nest) {
  int fastest = nest.depth() - 1;
  for (int level = 0; level < nest.depth(); ++level) {
    const uint64_t step = Magnitude(nest[level].step[Mover::kFrom]);
    if (step != 0 && step < Magnitude(nest[fastest].step[Mover::kFrom])) fastest = level;
  }
  return fastest;
}

// Copies in square blocks, which use whole cache lines of both views. The nest's other loops run between the two that
// number the blocks, as they may share the lines of a short side.
void Transpose(const View& to, const View& from, const Mover& mover, LoopNest<2>& nest, const Team& team) {
  constexpr int64_t kSide = 128;
  const int64_t width = InfoOf(to.dtype).width;
  const Loop<2> across = nest.Take(FastestInSource(nest));
  const Loop<2> along = nest.TakeInnermost();
  const int64_t block_along = std::min(along.size, kSide * std::max<int64_t>(kSide / across.size, 1));
  const int64_t block_across = kSide;
  const int64_t blocks_along = CeilDiv(along.size, block_along);
  const int64_t others = nest.size();
  team.ForEach(CeilDiv(across.size, block_across) * others * blocks_along, [&](int64_t block, int /*slot*/) {
    const int64_t first_along = block % blocks_along * block_along;
    const int64_t first_across = block / blocks_along / others * block_across;
    const Offsets<2> at =
        nest.At(block / blocks_along % others).Moved(along.step, first_along).Moved(across.step, first_across);
    mover.Move(to.as<char>() + at[Mover::kTo] * width, from.as<char>() + at[Mover::kFrom] * width,
               {std::min(block_across, across.size - first_across), across.step},
               {std::min(block_along, along.size - first_along), along.step});
  });
}

}  // namespace

bool LieAlike(const View& to, const View& from) {
  LoopNest<2> nest(to.dims, {&to, &from});
  nest.OrderBy(Mover::kTo);
  return nest.depth() == 1 || (FastestInSource(nest) == nest.depth() - 1 && nest.innermost().size >= kLeastRun);
}

void CopyView(const View& to, const View& from, const Machine& machine, const Team& team) {
  constexpr int64_t kGrain = 4 * kKiB;
  const int64_t width = InfoOf(to.dtype).width;
  const Mover mover = Mover::Copying(width, machine);
  LoopNest<2> nest(to.dims, {&to, &from});
  nest.OrderBy(Mover::kTo);
  // A small transpose is left to the mover, as its blocks would be mostly set-up.
  const int fastest = FastestInSource(nest);
  if (fastest != nest.depth() - 1 && nest[fastest].size * nest.innermost().size >= kLeastRun * kLeastRun) {
    return Transpose(to, from, mover, nest, team);
  }
  const auto [length, step] = nest.innermost();
  const bool long_runs = step[Mover::kTo] == 1 && step[Mover::kFrom] == 1 && length * width >= kLongRunBytes;
  const Streaming streaming(machine, team, 0, long_runs ? nest.size() * width : 0);
  streaming.For(team, nest.size(), kGrain / width, [&](Shard shard, bool stream) {
    if (!stream) return mover.Move(to.data, from.data, nest, shard.begin, shard.end);
    StreamWriter writer(to.data);
    nest.ForEachRun(shard.begin, shard.end, [&](const Offsets<2>& at, int64_t count) {
      writer.MoveTo(to.as<char>() + at[Mover::kTo] * width);
      writer.AppendPrefetching(from.as<char>() + at[Mover::kFrom] * width, count * width);
    });
  });
}

}  // namespace aicpu::lib_impl
