// The input is a row of slices, and the output a row of runs: each run is one slice, repeated.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::repeat_interleave {

struct Runs {
  const char* in;
  int64_t slices;
  int64_t slice_bytes;
  Indices counts;  // slice i has counts[i % period] copies
  int64_t period;
  int64_t usual_count;        // few are larger
  bool stream = false;        // whether the output is better kept out of the cache
  bool fetch = false;         // whether copies should fetch it ahead
  void* recording = nullptr;  // kRecordingBytes, for ReplayRuns
};

// The start of a run.
struct Cursor {
  int64_t slice;
  int64_t position;  // slice % period
  char* out;
};

// The vector loops read past a slice and write past a run, for the next run to overwrite. So each stops before it
// would write at or past `end`, or read past the input, and returns how far it got.
using VectorLoop = Cursor (*)(const Runs& runs, Cursor at, const char* end);

// They fetch the output this far ahead of their stores.
inline constexpr int64_t kWriteAhead = 2048;

// Less output than this is not worth their set-up.
inline constexpr int64_t kLeastVectorBytes = 256;
// For that: plain moves, where a slice is one machine word.
Cursor WordRuns(const Runs& runs, Cursor at, const char* end);

// One count for all, and slices that share a vector: a load, then a shuffle for each store.
inline constexpr int64_t kMaxShuffledSlice = 8;
inline constexpr int64_t kMaxShuffledCount = 16;
Cursor ShuffleRuns(const Runs& runs, Cursor at, const char* end);

// Such slices, with counts that vary but come round again for each outer index: work out the shuffles once, and
// replay them. The limits keep the recording in the first-level cache.
inline constexpr int64_t kMaxReplayedInput = 8192;
inline constexpr int64_t kMaxReplayedOutput = 24576;
inline constexpr int64_t kLeastReplays = 32;  // of a period, to repay the recording
inline constexpr int64_t kRecordingBytes = 36 * kKiB;
Cursor ReplayRuns(const Runs& runs, Cursor at, const char* end);

// A slice that fits a vector: spread it over one, and store that as often as the run needs.
inline constexpr int64_t kMaxBroadcastSlice = 16;
Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end);

// A slice of a few vectors: hold it in registers, and store it once for each copy.
inline constexpr int64_t kMaxStampedSlice = 256;
Cursor StampRuns(const Runs& runs, Cursor at, const char* end);

// Writes exactly [at.out, end), leaving out the first `skip` bytes of the first run. It gives all that it can to
// `vector_loop`, which may be null, and copies the rest.
void CopyRuns(const Runs& runs, Cursor at, int64_t skip, char* end, VectorLoop vector_loop);

// One plain copy, as `runs` would have it made.
void CopyPiece(const Runs& runs, char* out, const char* in, int64_t bytes);

// A shuffle picks from this many bytes.
inline constexpr int64_t kLoadedBytes = 16;

// How many steps from `in_bytes` of input to `out_bytes` of output fit, if each may load past the one and store `slack`
// bytes past the other.
inline int64_t StepsThatFit(const Runs& runs, Cursor at, const char* end, int64_t in_bytes, int64_t out_bytes,
                            int64_t slack) {
  const int64_t readable = (runs.slices - at.slice) * runs.slice_bytes - kLoadedBytes;
  return std::max<int64_t>(0, std::min(readable / in_bytes, (end - at.out - slack) / out_bytes));
}

// The loop of those that take one run at a time. write(slice, out, bytes) may read `read_bytes` from `slice`, and write
// `slack` bytes more than the run's.
template <typename Count, typename Write>
[[gnu::always_inline]] inline Cursor ForEachRun(const Runs& runs, const Count* counts, Cursor at, const char* end,
                                                int64_t read_bytes, int64_t slack, const Write& write) {
  const int64_t slice_bytes = runs.slice_bytes;
  const Count* const counts_end = counts + runs.period;
  const Count* count = counts + at.position;
  const char* slice = runs.in + at.slice * slice_bytes;
  const char* const slices_end = runs.in + std::max<int64_t>(runs.slices * slice_bytes - read_bytes + 1, 0);
  char* out = at.out;
  for (const char* const limit = end - std::min(slack, end - out + 1); slice < slices_end; slice += slice_bytes) {
    const int64_t bytes = *count * slice_bytes;
    if (bytes > limit - out) break;
    write(slice, out, bytes);
    out += bytes;
    if (__builtin_expect(++count == counts_end, 0)) count = counts;
  }
  return {(slice - runs.in) / slice_bytes, count - counts, out};
}

}  // namespace aicpu::lib_impl::repeat_interleave
