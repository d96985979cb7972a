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
        : writer.AppendFetching(source, bytes);
  };

  // Offsets count y's bytes. Of each run, the shard has [begin, end).
  for (int64_t begin = shard.begin; begin < shard.end;
       start = {start.slice + 1, (start.position + 1) % runs.period, 0}) {
    const int64_t end = std::min(shard.end, begin - start.skip + runs.counts[start.position] * runs.slice_bytes);
    const int64_t first_copy = begin - start.skip % runs.slice_bytes;
    for (int64_t offset = 0; offset < runs.slice_bytes && first_copy + offset < end;
         offset += views.plan.buffer_bytes) {
      const int64_t bytes = std::min(views.plan.buffer_bytes, runs.slice_bytes - offset);
      const char* chunk = nullptr;
      for (int64_t at = first_copy + offset; at < end; at += runs.slice_bytes) {
        if (at + bytes <= begin) continue;
        if (chunk == nullptr)
          chunk = views.x.Read((start.slice * runs.slice_bytes + offset) / width, bytes / width, buffer);
        const int64_t from = std::max(at, begin);
        write(from, chunk + (from - at), std::min(at + bytes, end) - from);
      }
    }
    begin = end;
  }
}

}  // namespace aicpu::lib_impl::repeat_interleave
