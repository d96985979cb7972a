#include "ops/repeat_interleave/strategies.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/shuffle.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<uint8_t> kD;
constexpr int64_t kVector = hn::MaxLanes(kD);

constexpr int64_t kMaxStepBytes = 2 * Shuffle::kMaxRunBytes;

// One step turns `in_bytes` of input into `out_bytes`.
struct Step {
  int64_t in_bytes;
  int64_t out_bytes;
  HWY_ALIGN uint8_t sources[kMaxStepBytes + kVector];
};

// kStores is 0 where the number of stores is not unrolled. Streaming stores must be aligned and must not overlap, so
// they are only as wide as the load.
template <int kStores, bool kStream>
void TakeSteps(const Step& step, int64_t steps, const uint8_t* in, uint8_t* out) {
  const hn::CappedTag<uint8_t, kStream ? kLoadedBytes : kVector> d;
  const int64_t lanes = hn::Lanes(d);
  const int64_t in_bytes = step.in_bytes;
  const int64_t out_bytes = step.out_bytes;
  const int64_t stores = kStores != 0 ? kStores : CeilDiv(out_bytes, lanes);
  const uint8_t* HWY_RESTRICT sources = step.sources;
  for (; steps > 0; --steps, in += in_bytes, out += out_bytes) {
    const auto slices = hn::LoadDup128(d, in);
    for (int64_t i = 0; i < stores; ++i) {
      if (!kStream && i * lanes % kCacheLine == 0) PrefetchLine(AddressOf(out) + i * lanes + kWriteAhead);
      const auto copies = hn::TableLookupBytes(slices, hn::Load(d, sources + i * lanes));
      if (kStream) {
        hn::Stream(copies, d, out + i * lanes);
      } else {
        hn::StoreU(copies, d, out + i * lanes);
      }
    }
  }
  if (kStream) hwy::FlushStream();
}

auto LoopFor(const Step& step, bool stream) {
  if (stream) return step.out_bytes == 2 * kLoadedBytes ? TakeSteps<2, true> : TakeSteps<0, true>;
  return step.out_bytes <= kVector       ? TakeSteps<1, false>
         : step.out_bytes <= 2 * kVector ? TakeSteps<2, false>
                                         : TakeSteps<0, false>;
}

Cursor ShuffleRuns(const Runs& runs, Cursor at, const char* end) {
  const int64_t count = runs.counts[0];
  const int64_t slices = std::min(kLoadedBytes / runs.slice_bytes, kMaxStepBytes / (runs.slice_bytes * count));
  Step step{slices * runs.slice_bytes, slices * runs.slice_bytes * count, {}};
  // Each step loads and stores a whole vector.
  const int64_t readable = (runs.slices - at.slice) * runs.slice_bytes - kLoadedBytes;
  const int64_t steps = std::min(readable / step.in_bytes, (end - at.out - kVector) / step.out_bytes);
  if (steps <= 0) return at;

  const hn::Full128<uint8_t> d;
  auto sources = hn::Iota(d, 0);
  for (int64_t slice = 0, out = 0; slice < slices; ++slice) {
    for (int64_t copy = 0; copy < count; ++copy, out += runs.slice_bytes) hn::StoreU(sources, d, step.sources + out);
    sources = hn::Add(sources, hn::Set(d, static_cast<uint8_t>(runs.slice_bytes)));
  }

  const auto loop = LoopFor(step, runs.stream && (AddressOf(at.out) | step.out_bytes) % kLoadedBytes == 0);
  loop(step, steps, reinterpret_cast<const uint8_t*>(runs.in) + at.slice * runs.slice_bytes,
       reinterpret_cast<uint8_t*>(at.out));
  return {at.slice + steps * slices, 0, at.out + steps * step.out_bytes};
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

std::optional<Shuffle> Shuffle::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  const bool short_runs = p.slice_bytes <= kLoadedBytes && p.copies_per_period * p.slice_bytes <= kMaxRunBytes;
  if (machine.isa == Isa::kBaseline || p.period > 1 || !short_runs) return std::nullopt;
  const double steps = 100 + p.x.bytes / 16.0 + p.y.bytes / 28.0;
  return Shuffle{{p, machine, budget, AICPU_ACTIVE_FULL(ShuffleRuns), steps, /*can_stream=*/true}};
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
