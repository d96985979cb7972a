#include <algorithm>
#include <cstring>
#include <new>

#include "ops/repeat_interleave/runs.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/replay.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kD;
constexpr int64_t kVector = hn::MaxLanes(kD);

// The shuffles that turn some whole periods of the input into their runs.
struct Recording {
  Recording(const Runs& runs, int64_t slices, int64_t position) {
    const int64_t slices_per_load = kLoadedBytes / runs.slice_bytes;
    for (int64_t first = 0; first < slices; first += slices_per_load) {
      const int64_t start = out_bytes;
      for (int64_t i = 0; i < std::min(slices_per_load, slices - first); ++i) {
        const uint64_t slice_sources =
            0x0706050403020100 + 0x0101010101010101 * static_cast<uint64_t>(i * runs.slice_bytes);
        for (int64_t copies = runs.counts[position]; copies > 0; --copies, out_bytes += runs.slice_bytes) {
          std::memcpy(sources + out_bytes, &slice_sources, sizeof(slice_sources));
        }
        if (++position == runs.period) position = 0;
      }
      for (int64_t out = start; out < out_bytes; out += kVector) {
        moves[move_count++] = {static_cast<uint16_t>(first * runs.slice_bytes), static_cast<uint16_t>(out)};
      }
    }
    std::memset(sources + out_bytes, 0, kVector);
  }

  struct Move {
    uint16_t in;
    uint16_t out;
  };

  int64_t out_bytes = 0;
  int64_t move_count = 0;
  Move moves[kMaxReplayedInput / kMaxShuffledSlice + kMaxReplayedOutput / kVector];
  uint8_t sources[kMaxReplayedOutput + kVector];  // for each byte of output, its place among the loaded bytes
};

Cursor ReplayRuns(const Runs& runs, Cursor at, const char* end) {
  // Short periods are recorded several together, to fill the vectors.
  constexpr int64_t kFullBytes = 4 * kVector;
  const int64_t period_bytes = std::max(runs.period, SumOfCounts(runs.counts, runs.period)) * runs.slice_bytes;
  const int64_t slices = runs.period * std::max<int64_t>(kFullBytes / period_bytes, 1);
  static_assert(sizeof(Recording) <= kRecordingBytes);
  const Recording& recording = *new (runs.recording) Recording(runs, slices, at.position);
  const int64_t in_bytes = slices * runs.slice_bytes;
  const int64_t out_bytes = recording.out_bytes;
  const int64_t replays = StepsThatFit(runs, at, end, in_bytes, out_bytes, kVector);
  const Recording::Move* const moves_end = recording.moves + recording.move_count;
  const auto* in = reinterpret_cast<const uint8_t*>(runs.in) + at.slice * runs.slice_bytes;
  auto* out = reinterpret_cast<uint8_t*>(at.out);
  for (int64_t replay = 0; replay < replays; ++replay, in += in_bytes, out += out_bytes) {
    for (const Recording::Move* move = recording.moves; move != moves_end; ++move) {
      const size_t to = move->out;
      PrefetchLine(AddressOf(out + to) + kWriteAhead);
      hn::StoreU(hn::TableLookupBytes(hn::LoadDup128(kD, in + move->in), hn::LoadU(kD, recording.sources + to)), kD,
                 out + to);
    }
  }
  return BroadcastRuns(runs, {at.slice + replays * slices, at.position, at.out + replays * out_bytes}, end);
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

Cursor ReplayRuns(const Runs& runs, Cursor at, const char* end) { return AICPU_ACTIVE_FULL(ReplayRuns)(runs, at, end); }

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
