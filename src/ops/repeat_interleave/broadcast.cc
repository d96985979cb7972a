#include "ops/repeat_interleave/runs.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/repeat_interleave/broadcast.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if AICPU_HAS_BYTE_SHUFFLES

constexpr hn::ScalableTag<uint8_t> kD;
constexpr int64_t kVector = hn::MaxLanes(kD);

// Stores go in groups of kStores, needed or not, so that most runs take one group and no branch depends on a count.
template <int kStores, typename Count>
Cursor Broadcast(const Runs& runs, const Count* counts, Cursor at, const char* end) {
  HWY_ALIGN uint8_t sources[kVector];
  for (int64_t i = 0, byte = 0; i < kVector; ++i, byte = byte + 1 == runs.slice_bytes ? 0 : byte + 1)
    sources[i] = static_cast<uint8_t>(byte);
  const auto spread = hn::Load(kD, sources);
  const int64_t stride = RoundDown(kVector, runs.slice_bytes);
  const auto write = [spread, stride](const char* slice, char* run, int64_t bytes) HWY_ATTR {
    const auto copies = hn::TableLookupBytes(hn::LoadDup128(kD, reinterpret_cast<const uint8_t*>(slice)), spread);
    auto* out = reinterpret_cast<uint8_t*>(run);
    const uint8_t* run_end = out + bytes;
    do {
      PrefetchLine(AddressOf(out) + kWriteAhead);
      for (int i = 0; i < kStores; ++i, out += stride) hn::StoreU(copies, kD, out);
    } while (HWY_UNLIKELY(out < run_end));
  };
  return ForEachRun(runs, counts, at, end, kMaxBroadcastSlice, kStores * kVector, write);
}

Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end) {
  // Counts that vary mostly stay below twice their mean.
  const int64_t usual_bytes = runs.period == 1 ? runs.mean_run_bytes : 2 * runs.mean_run_bytes - runs.slice_bytes / 2;
  const int64_t stores = CeilDiv(std::max<int64_t>(usual_bytes, 0), RoundDown(kVector, runs.slice_bytes));
  return runs.counts.Visit([&](const auto* counts) HWY_ATTR {
    if (stores <= 1) return Broadcast<1>(runs, counts, at, end);
    return stores == 2 ? Broadcast<2>(runs, counts, at, end) : Broadcast<4>(runs, counts, at, end);
  });
}

#else

Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end) { return StampRuns(runs, at, end); }

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {

Cursor BroadcastRuns(const Runs& runs, Cursor at, const char* end) {
  return AICPU_ACTIVE(BroadcastRuns)(runs, at, end);
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
