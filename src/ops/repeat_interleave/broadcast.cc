#include "ops/repeat_interleave/strategies.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/broadcast.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kVector = hn::MaxLanes(hn::ScalableTag<uint8_t>());

// Stores go in groups of kStores, needed or not, so that most runs take one group and no branch depends on a count.
template <int kLanes, int kStores, typename Count>
HWY_NOINLINE Cursor StoreRuns(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  const hn::CappedTag<uint8_t, kLanes> d;
  HWY_ALIGN uint8_t sources[kLanes];
  for (int64_t i = 0, byte = 0; i < kLanes; ++i, byte = byte + 1 == runs.slice_bytes ? 0 : byte + 1)
    sources[i] = static_cast<uint8_t>(byte);
  const auto spread = hn::Load(d, sources);
  const int64_t stride = RoundDown(kLanes, runs.slice_bytes);
  // After its first group, a long run moves back to a vector boundary if that is the start of a copy.
  const uintptr_t misaligned_bits = stride == kLanes && AddressOf(at.out) % runs.slice_bytes == 0 ? kLanes - 1 : 0;
  const auto write = [=](const char* slice, char* run, int64_t bytes) HWY_ATTR {
    const auto copies = hn::TableLookupBytes(hn::LoadDup128(d, reinterpret_cast<const uint8_t*>(slice)), spread);
    auto* out = reinterpret_cast<uint8_t*>(run);
    PrefetchLine(AddressOf(out) + kWriteAhead);
    for (int i = 0; i < kStores; ++i) hn::StoreU(copies, d, out + i * stride);
    if (HWY_LIKELY(bytes <= kStores * stride)) return;
    out += kStores * stride - (AddressOf(out) & misaligned_bits);
    // Counted from the run's length and not its address, so that equal runs branch alike.
    for (int64_t left = bytes - kStores * stride + misaligned_bits; left > 0; left -= 2 * stride, out += 2 * stride) {
      PrefetchLine(AddressOf(out) + kWriteAhead);
      hn::StoreU(copies, d, out);
      hn::StoreU(copies, d, out + stride);
    }
  };
  return ForEachRun(runs, counts, at, end, kLoadedBytes, 4 * kLanes, write);
}

Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end) {
  const int64_t copies = runs.usual_count;
  const int64_t stores = CeilDiv(copies, kVector / runs.slice_bytes);
  return runs.counts.Visit([&](const auto* counts) HWY_ATTR {
    if (copies * runs.slice_bytes <= kLoadedBytes) return StoreRuns<kLoadedBytes, 1>(runs, counts, at, end);
    if (stores == 1 || stores > 8) return StoreRuns<kVector, 1>(runs, counts, at, end);
    if (stores == 2) return StoreRuns<kVector, 2>(runs, counts, at, end);
    return stores == 3 ? StoreRuns<kVector, 3>(runs, counts, at, end) : StoreRuns<kVector, 4>(runs, counts, at, end);
  });
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

std::optional<Broadcast> Broadcast::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  if (machine.isa == Isa::kBaseline || p.slice_bytes > kLoadedBytes) return std::nullopt;
  const double steps = 4.5 * p.slices + p.y.bytes / 100.0;
  return Broadcast{{p, machine, budget, AICPU_ACTIVE_FULL(BroadcastRuns), steps}};
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
