#include "ops/repeat_interleave/runs.h"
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

template <int kChunks, typename Count>
Cursor Stamp(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  const int64_t slice_bytes = runs.slice_bytes;
  if constexpr (kChunks * kChunk < kMaxStampedSlice) {
    constexpr int kMore = kChunks < 4 ? kChunks + 1 : kChunks + kChunks / 4 * 2;
    if (slice_bytes > kChunks * kChunk) return Stamp<kMore>(runs, counts, at, end);
  }
  const auto write = [slice_bytes](const char* slice, char* out, int64_t bytes) HWY_ATTR {
    if (kChunks == 1) PrefetchLine(AddressOf(out) + kWriteAhead);
    Chunk chunks[kChunks];
    for (int i = 0; i < kChunks; ++i) chunks[i] = reinterpret_cast<const Unaligned*>(slice)[i].chunk;
    for (const char* run_end = out + bytes; out < run_end; out += slice_bytes) {
      for (int i = 0; i < kChunks; ++i) {
        if (kChunks > 1 && i * kChunk % kCacheLine == 0) PrefetchLine(AddressOf(out) + i * kChunk + kWriteAhead);
        reinterpret_cast<Unaligned*>(out)[i].chunk = chunks[i];
      }
    }
  };
  return ForEachRun(runs, counts, at, end, kChunks * kChunk, kChunks * kChunk, write);
}

Cursor StampRuns(const Runs& runs, Cursor at, const char* end) {
  return runs.counts.Visit([&](const auto* counts) HWY_ATTR { return Stamp<1>(runs, counts, at, end); });
}

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

Cursor StampRuns(const Runs& runs, Cursor at, const char* end) { return AICPU_ACTIVE(StampRuns)(runs, at, end); }

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
