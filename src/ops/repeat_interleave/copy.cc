// Exact copies: for long slices, and for the edges that the vector loops leave.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "ops/repeat_interleave/strategies.h"
#include "simd/copy.h"
#include "simd/stream.h"

namespace aicpu::lib_impl::repeat_interleave {
namespace {

// Part of a run: `bytes` bytes that begin `offset` into a copy of the slice.
struct Piece {
  const char* slice;
  int64_t offset;
  int64_t bytes;
  char* out;
};

// The run at the cursor, cut to `skip` and `end`. Moves the cursor past it.
Piece TakeRun(const Runs& runs, Cursor& at, int64_t skip, const char* end) {
  const Piece piece{runs.in + at.slice * runs.slice_bytes, skip == 0 ? 0 : skip % runs.slice_bytes,
                    std::min(runs.counts[at.position] * runs.slice_bytes - skip, end - at.out), at.out};
  at = {at.slice + 1, at.position + 1 == runs.period ? 0 : at.position + 1, at.out + piece.bytes};
  return piece;
}

void CopyPiece(const Runs& runs, char* out, const char* in, int64_t bytes) {
  if (runs.prefetch && bytes >= kCacheLine) return CopyPrefetching(out, in, bytes);
  std::memcpy(out, in, bytes);
}

void CopyRun(const Runs& runs, Piece piece) {
  const int64_t slice_bytes = runs.slice_bytes;
  // Short slices are copied from the output, in doubling lengths, up to what stays in the first-level cache.
  constexpr int64_t kLongestSource = 8 * kKiB;
  int64_t done = std::min(piece.bytes, slice_bytes - piece.offset);
  CopyPiece(runs, piece.out, piece.slice + piece.offset, done);
  const char* whole_copies = piece.out + done;
  const char* source = piece.slice;
  for (int64_t source_bytes = slice_bytes; done < piece.bytes;) {
    const int64_t bytes = std::min(source_bytes, piece.bytes - done);
    CopyPiece(runs, piece.out + done, source, bytes);
    done += bytes;
    if (source_bytes < kLongestSource) {
      source = whole_copies;
      source_bytes = piece.out + done - whole_copies;
    }
  }
}

void StreamRuns(const Runs& runs, Cursor at, int64_t skip, const char* end) {
  StreamWriter writer(at.out);
  for (; at.out < end; skip = 0) {
    for (Piece piece = TakeRun(runs, at, skip, end); piece.bytes > 0; piece.offset = 0) {
      const int64_t bytes = std::min(piece.bytes, runs.slice_bytes - piece.offset);
      writer.AppendPrefetching(piece.slice + piece.offset, bytes);
      piece.bytes -= bytes;
    }
  }
}

template <int kBytes, typename Count>
Cursor Words(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  return ForEachRun(runs, counts, at, end, 1, 0, [](const char* slice, char* out, int64_t bytes) {
    char word[kBytes];
    std::memcpy(word, slice, kBytes);
    for (const char* run_end = out + bytes; out < run_end; out += kBytes) {
      std::memcpy(out, word, kBytes);
      asm("" : "+r"(out));  // runs are too short to repay a vectorized loop's set-up
    }
  });
}

// Plain moves, where a slice is one machine word.
Cursor WordRuns(const Runs& runs, Cursor at, const char* end) {
  return runs.counts.Visit([&](const auto* counts) {
    switch (runs.slice_bytes) {  // clang-format off
      case 1:  return Words<1>(runs, counts, at, end);
      case 2:  return Words<2>(runs, counts, at, end);
      case 4:  return Words<4>(runs, counts, at, end);
      default: return at;
    }  // clang-format on
  });
}

}  // namespace

void CopyRuns(const Runs& runs, Cursor at, int64_t skip, char* end, VectorLoop vector_loop) {
  if (runs.stream && vector_loop == nullptr) return StreamRuns(runs, at, skip, end);
  if (skip > 0) CopyRun(runs, TakeRun(runs, at, skip, end));
  if (vector_loop != nullptr && at.out < end) at = vector_loop(runs, at, end);
  // A vector loop leaves up to this much, which may be many runs.
  constexpr int64_t kShortEdge = 512;
  if (end - at.out <= kShortEdge) at = WordRuns(runs, at, end);
  while (at.out < end) {
    const Piece piece = TakeRun(runs, at, 0, end);
    if (piece.bytes > 0) CopyRun(runs, piece);
  }
}

std::optional<Copy> Copy::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  // A view's block holds whole slices, and should stay in the first-level cache.
  if (!p.dense() && p.slice_bytes > machine.caches.first_level / 4) return std::nullopt;
  constexpr int64_t kLeastStreamedSlice = 256;  // streaming makes a call for each copy
  const double calls = p.slices * (1 + std::log2(1 + 1.0 * p.copies() / p.slices));
  const double rereading = machine.PassTime(p.y.bytes, 2 * p.slice_bytes) / machine.costs.step;
  const double buffering = p.y.dense() ? 0 : p.y.bytes / 16.0;
  return Copy{{p, machine, budget, nullptr, 20 * calls + rereading + buffering, p.slice_bytes > kLeastStreamedSlice}};
}

}  // namespace aicpu::lib_impl::repeat_interleave
