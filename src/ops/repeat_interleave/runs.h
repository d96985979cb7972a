// What the loops that write one run after another have in common. A run is one slice of x, repeated.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.h"
#include "simd/indices.h"

namespace aicpu::lib_impl::repeat_interleave {

// Dense slices, and their counts.
struct Runs {
  const char* in;
  int64_t slices;
  int64_t slice_bytes;
  Indices counts;  // slice i has counts[i % period] copies
  int64_t period;
  int64_t usual_count;  // few counts are larger
  bool stream = false;  // whether the output is better kept out of the cache
};

// The start of a run.
struct Cursor {
  int64_t slice;
  int64_t position;  // slice % period
  char* out;
};

// The vector loops read past a slice and write past a run, for the next run to overwrite. So each stops before it
// would write at or past `end`, or read past the input, and returns how far it got.
inline constexpr int64_t kMaxOverread = 256;
using VectorLoop = Cursor (*)(const Runs& runs, Cursor at, const char* end);

// The vector loops prefetch the output this far ahead of their stores.
inline constexpr int64_t kWriteAhead = 2048;

// A shuffle picks from this many bytes, so a slice is short if it has no more.
inline constexpr int64_t kLoadedBytes = 16;

// Writes exactly [at.out, end), leaving out the first `skip` bytes of the first run. It gives all that it can to
// `vector_loop`, and copies the rest exactly.
void CopyRuns(const Runs& runs, Cursor at, int64_t skip, char* end, VectorLoop vector_loop);

// The frame of a vector loop that takes one run at a time. write(slice, out, bytes) may read `read_bytes` from `slice`,
// and write `slack` bytes more than the run has.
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
