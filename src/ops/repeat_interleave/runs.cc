#include "ops/repeat_interleave/runs.h"

#include <cstring>

namespace aicpu::lib_impl::repeat_interleave {
namespace {

// Writes `bytes` bytes of a run, which begin `offset` bytes into a copy of its slice.
void CopyPartOfRun(const char* slice, int64_t slice_bytes, int64_t offset, int64_t bytes, char* out) {
  // An edge may have many runs that are too short to repay a call of memcpy.
  constexpr int64_t kShortRun = 16;
  if (bytes <= kShortRun) {
    for (int64_t i = 0; i < bytes; ++i, offset = offset + 1 == slice_bytes ? 0 : offset + 1) out[i] = slice[offset];
    return;
  }
  // Later copies come from the output, in doubling lengths, up to what stays in the first-level cache.
  constexpr int64_t kLongestSource = 8 * kKiB;
  int64_t done = std::min(bytes, slice_bytes - offset);
  std::memcpy(out, slice + offset, done);
  const char* const whole_copies = out + done;
  const char* source = slice;
  for (int64_t source_bytes = slice_bytes; done < bytes;) {
    const int64_t piece = std::min(source_bytes, bytes - done);
    std::memcpy(out + done, source, piece);
    done += piece;
    if (source_bytes < kLongestSource) {
      source = whole_copies;
      source_bytes = out + done - whole_copies;
    }
  }
}

// Writes the run at the cursor, cut to `skip` and `end`, and returns the start of the next.
Cursor CopyRun(const Runs& runs, Cursor at, int64_t skip, const char* end) {
  const int64_t bytes = std::min(runs.counts[at.position] * runs.slice_bytes - skip, end - at.out);
  const int64_t offset = skip == 0 ? 0 : skip % runs.slice_bytes;
  CopyPartOfRun(runs.in + at.slice * runs.slice_bytes, runs.slice_bytes, offset, bytes, at.out);
  return {at.slice + 1, at.position + 1 == runs.period ? 0 : at.position + 1, at.out + bytes};
}

}  // namespace

void CopyRuns(const Runs& runs, Cursor at, int64_t skip, char* end, VectorLoop vector_loop) {
  if (skip > 0) at = CopyRun(runs, at, skip, end);
  if (at.out < end) at = vector_loop(runs, at, end);
  // This stops at `end` even if empty runs follow. Else each shard of one long run would walk all the zeros after it.
  while (at.out < end) at = CopyRun(runs, at, 0, end);
}

}  // namespace aicpu::lib_impl::repeat_interleave
