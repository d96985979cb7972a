#include "ops/repeat_interleave/routes.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::repeat_interleave {

void RepeatInChunks(const Views& views, const Runs& runs, Start start, Shard shard) {
  const int64_t width = views.width;
  char* const buffer = views.scratch.At(views.plan.x_buffer, shard.slot);
  StreamWriter writer(buffer);
  const auto write = [&](int64_t at, const char* source, int64_t bytes) {
    char* out = views.y.Find(at / width, bytes / width);
    if (out == nullptr) return views.y.Store(at / width, bytes / width, source);
    if (!runs.stream) return CopyPiece(runs, out, source, bytes);
    writer.MoveTo(out);
    AddressOf(source) - AddressOf(buffer) < static_cast<uintptr_t>(views.plan.buffer_bytes)
        ? writer.Append(source, bytes)
        : writer.AppendPrefetching(source, bytes);
  };

  // Offsets count y's bytes. A shard's share of a group of copies is the same part of each, so it reads no more of the
  // slice than that. The parts of a larger group would be too short.
  constexpr int64_t kGroupCopies = 32;
  const int64_t slice_bytes = runs.slice_bytes;
  for (int64_t begin = shard.begin; begin < shard.end;
       start = {start.slice + 1, (start.position + 1) % runs.period, 0}) {
    const int64_t run = begin - start.skip;
    const int64_t count = runs.counts[start.position];
    for (int64_t first = RoundDown(start.skip / slice_bytes, kGroupCopies); first < count && begin < shard.end;
         first += kGroupCopies) {
      const int64_t copies = std::min(kGroupCopies, count - first);
      const int64_t group = run + first * slice_bytes;
      const int64_t group_end = group + copies * slice_bytes;
      const auto in_slice = [&](int64_t at) {
        return at == group_end ? slice_bytes : RoundDown((at - group) / copies, kCacheLine);
      };
      const int64_t end = std::min(shard.end, group_end);
      for (int64_t offset = in_slice(begin), stop = in_slice(end); offset < stop; offset += views.plan.buffer_bytes) {
        const int64_t bytes = std::min(views.plan.buffer_bytes, stop - offset);
        const char* chunk = views.x.Read((start.slice * slice_bytes + offset) / width, bytes / width, buffer);
        for (int64_t copy = group; copy < group_end; copy += slice_bytes) write(copy + offset, chunk, bytes);
      }
      begin = end;
    }
  }
}

}  // namespace aicpu::lib_impl::repeat_interleave
