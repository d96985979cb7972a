// The input is a row of slices, and the output a row of runs: each run is one slice, repeated.
#pragma once

#include <cstdint>

#include "simd/indices.h"

namespace aicpu::lib_impl::repeat_interleave {

struct Runs {
  const char* in;
  int64_t slices;
  int64_t slice_bytes;
  Indices counts;  // slice i has counts[i % period] copies
  int64_t period;
  int64_t mean_run_bytes;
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

// A slice that fits a vector: spread it over one, and store that as often as the run needs.
inline constexpr int64_t kMaxBroadcastSlice = 16;
Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end);

// A slice of a few vectors: hold it in registers, and store it once for each copy.
inline constexpr int64_t kMaxStampedSlice = 256;
Cursor StampRuns(const Runs& runs, Cursor at, const char* end);

// Writes exactly [at.out, end), leaving out the first `skip` bytes of the first run. It gives all that it can to
// `vector_loop`, which may be null, and copies the rest.
void CopyRuns(const Runs& runs, Cursor at, int64_t skip, char* end, VectorLoop vector_loop);

// The same, past the cache. For long slices.
void StreamRuns(const Runs& runs, Cursor at, int64_t skip, const char* end);

// The loop around all but ShuffleRuns. write(slice, out, bytes) may read `read_bytes` from `slice`, and write `slack`
// bytes more than the run's.
template <typename Count, typename Write>
[[gnu::always_inline]] inline Cursor ForEachRun(const Runs& runs, const Count* counts, Cursor at, const char* end,
                                                int64_t read_bytes, int64_t slack, const Write& write) {
  const int64_t slice_bytes = runs.slice_bytes;
  const int64_t period = runs.period;
  const int64_t last = runs.slices - (read_bytes - 1) / slice_bytes;
  const char* slice = runs.in + at.slice * slice_bytes;
  int64_t room = end - at.out - slack;
  for (; at.slice < last; ++at.slice, slice += slice_bytes) {
    const int64_t bytes = counts[at.position] * slice_bytes;
    if (bytes > room) break;
    write(slice, at.out, bytes);
    at.out += bytes;
    room -= bytes;
    if (++at.position == period) at.position = 0;
  }
  return at;
}

}  // namespace aicpu::lib_impl::repeat_interleave
