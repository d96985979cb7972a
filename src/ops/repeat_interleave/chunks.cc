#include "ops/repeat_interleave/strategies.h"
#include "simd/copy.h"
#include "simd/elements.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

void WriteShard(const Problem& p, const Machine& machine, Shard shard, bool stream, char* buffer, int64_t chunk_bytes) {
  const Elements x(p.x, machine);
  const Elements y(p.y, machine);
  StreamWriter writer(buffer);
  const auto write = [&](int64_t at, const char* chunk, int64_t bytes) {
    char* out = y.FindBytes(at, bytes);
    if (out == nullptr) return y.StoreBytes(at, bytes, chunk);
    if (!stream) return CopyBytes(out, chunk, bytes, machine.memcpy_is_slow);
    writer.MoveTo(out);
    chunk == buffer ? writer.Append(chunk, bytes) : writer.AppendPrefetching(chunk, bytes);
  };

  // The copies of a slice go in groups. A shard that covers a third of a group's bytes writes the same third of each
  // copy, and so reads only that third of the slice. In a larger group, such parts would be too short.
  constexpr int64_t kGroupCopies = 32;
  const int64_t slice_bytes = p.slice_bytes;
  Start start = p.Locate(shard.begin);
  for (int64_t begin = shard.begin; begin < shard.end; start = {start.slice + 1, (start.position + 1) % p.period, 0}) {
    const int64_t run = begin - start.skip;
    const int64_t count = p.counts()[start.position];
    for (int64_t first = RoundDown(start.skip / slice_bytes, kGroupCopies); first < count && begin < shard.end;
         first += kGroupCopies) {
      const int64_t copies = std::min(kGroupCopies, count - first);
      const int64_t group = run + first * slice_bytes;
      const int64_t group_end = group + copies * slice_bytes;
      const auto in_slice = [&](int64_t at) {
        return at == group_end ? slice_bytes : RoundDown((at - group) / copies, kCacheLine);
      };
      const int64_t end = std::min(shard.end, group_end);
      for (int64_t offset = in_slice(begin), stop = in_slice(end); offset < stop; offset += chunk_bytes) {
        const int64_t bytes = std::min(chunk_bytes, stop - offset);
        const char* chunk = x.ReadBytes(start.slice * slice_bytes + offset, bytes, buffer);
        for (int64_t copy = group; copy < group_end; copy += slice_bytes) write(copy + offset, chunk, bytes);
      }
      begin = end;
    }
  }
}

}  // namespace

std::optional<Chunks> Chunks::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (p.slice_bytes < 4 * kCacheLine) return std::nullopt;
  const double steps = 25.0 * p.slices + 10.0 * p.copies() + p.y.bytes / 64.0;
  Chunks plan{{p, machine, budget, steps, /*can_stream=*/true}};
  if (!p.x.dense()) plan.buffer = plan.scratch.Add(std::min(plan.buffer_bytes, p.slice_bytes), plan.team.count());
  return plan;
}

void Chunks::Run(const Problem& p, const Workspace& workspace) const {
  streaming.For(team, p.y.bytes, kGrain, [&](Shard shard, bool stream) {
    WriteShard(p, workspace.machine, shard, stream, workspace.scratch.At(buffer, shard.slot), buffer_bytes);
  });
}

}  // namespace aicpu::lib_impl::repeat_interleave
