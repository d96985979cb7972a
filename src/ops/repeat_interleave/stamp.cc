#include "ops/repeat_interleave/strategies.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/stamp.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

// The compiler's own vector type, because Highway's baseline may have a single lane and this code only moves bytes.
constexpr int64_t kChunk = HWY_TARGET == HWY_AVX2 ? 32 : 16;
using Chunk = uint8_t __attribute__((vector_size(kChunk)));
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  Chunk chunk;
};

constexpr int kMostHeld = 4;
constexpr int kLineChunks = kCacheLine / kChunk;

// The slice is held in kChunks registers.
template <int kChunks, typename Count>
Cursor StampHeld(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  // Each run gets the usual number of copies, needed or not, if that costs less than mispredicting where it ends. A
  // short period has no need of that, as the CPU learns its branches.
  constexpr int64_t kMostEvenStores = 12;
  constexpr int64_t kLongestLearned = 512;
  const int64_t slice_bytes = runs.slice_bytes;
  const bool even = runs.usual_count <= kMostEvenStores / kChunks && runs.period > kLongestLearned;
  const int64_t least_bytes = even ? runs.usual_count * slice_bytes : 0;
  const auto write = [=](const char* slice, char* out, int64_t bytes) HWY_ATTR {
    Chunk chunks[kChunks];
    for (int i = 0; i < kChunks; ++i) chunks[i] = reinterpret_cast<const Unaligned*>(slice)[i].chunk;
    if (kChunks == 1) PrefetchLine(AddressOf(out) + kWriteAhead);
    for (const char* run_end = out + std::max(bytes, least_bytes); out < run_end; out += slice_bytes) {
      for (int i = 0; i < kChunks; ++i) {
        if (kChunks > 1 && i % kLineChunks == 0) PrefetchLine(AddressOf(out) + i * kChunk + kWriteAhead);
        reinterpret_cast<Unaligned*>(out)[i].chunk = chunks[i];
      }
    }
  };
  return ForEachRun(runs, counts, at, end, kChunks * kChunk, least_bytes + kChunks * kChunk, write);
}

// The slice is read again for each copy, a cache line's worth at a time.
template <typename Count>
Cursor StampLines(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  const int64_t slice_bytes = runs.slice_bytes;
  const auto write = [=](const char* slice, char* out, int64_t bytes) HWY_ATTR {
    for (const char* run_end = out + bytes; out < run_end; out += slice_bytes) {
      for (int64_t line = 0; line < slice_bytes; line += kCacheLine) {
        PrefetchLine(AddressOf(out) + line + kWriteAhead);
        for (int i = 0; i < kLineChunks; ++i) {
          reinterpret_cast<Unaligned*>(out + line)[i].chunk = reinterpret_cast<const Unaligned*>(slice + line)[i].chunk;
        }
      }
    }
  };
  return ForEachRun(runs, counts, at, end, RoundUp(slice_bytes, kCacheLine), kCacheLine, write);
}

template <int kChunks, typename Count>
Cursor StampAny(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  if constexpr (kChunks > kMostHeld) {
    return StampLines(runs, counts, at, end);
  } else {
    if (runs.slice_bytes > kChunks * kChunk) return StampAny<kChunks + 1>(runs, counts, at, end);
    return StampHeld<kChunks>(runs, counts, at, end);
  }
}

Cursor StampRuns(const Runs& runs, Cursor at, const char* end) {
  return runs.counts.Visit([&](const auto* counts) HWY_ATTR { return StampAny<1>(runs, counts, at, end); });
}

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

std::optional<Stamp> Stamp::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kMaxSliceBytes = 4 * kKiB;
  if (p.slice_bytes > kMaxSliceBytes) return std::nullopt;
  const double steps = (p.period > 1 ? 5.0 : 2.0) * p.slices + (1.5 + p.slice_bytes / 64.0) * p.copies();
  const double buffering = p.y.dense() ? 0 : p.y.bytes / 32.0;  // which long slices could do without
  return Stamp{{p, machine, budget, AICPU_ACTIVE(StampRuns), steps + buffering}};
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
