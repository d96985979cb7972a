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

constexpr int64_t kVector = hn::MaxLanes(hn::ScalableTag<uint8_t>());
constexpr int64_t kMaxStepBytes = Shuffle::kMaxStepBytes;

// One step turns `in_bytes` of input into `out_bytes`.
struct Step {
  Step(int64_t slices, int64_t slice_bytes, int64_t count)
      : in_bytes(slices * slice_bytes), out_bytes(in_bytes * count) {
    const hn::Full128<uint8_t> d;
    auto next = hn::Iota(d, 0);
    for (int64_t slice = 0, out = 0; slice < slices; ++slice) {
      for (int64_t copy = 0; copy < count; ++copy, out += slice_bytes) hn::StoreU(next, d, sources + out);
      next = hn::Add(next, hn::Set(d, static_cast<uint8_t>(slice_bytes)));
    }
  }

  int64_t in_bytes;
  int64_t out_bytes;
  HWY_ALIGN uint8_t sources[kMaxStepBytes + kVector] = {};
};

struct Rows {
  const char* first;
  int64_t count;
  int64_t pitch;  // in bytes
};

// Takes so many steps in each row. kStores is 0 where the number of stores is not unrolled. The caller
// must flush stores that are streamed.
template <int kStores, int kStoreBytes, bool kStream = false>
void TakeSteps(const Step& step, int64_t steps, Rows rows, uint8_t* out) {
  const hn::CappedTag<uint8_t, kStoreBytes> d;
  const int64_t in_bytes = step.in_bytes;
  const int64_t out_bytes = step.out_bytes;
  // The bound lets the compiler unroll any number of stores.
  const int64_t stores = kStores != 0 ? kStores : CeilDiv(std::min(out_bytes, kMaxStepBytes), kStoreBytes);
  const uint8_t* HWY_RESTRICT sources = step.sources;
  const int64_t row_bytes = steps * in_bytes;
  const uint64_t ahead = static_cast<uint64_t>(CeilDiv(kReadAhead, std::max(row_bytes, kCacheLine))) * rows.pitch;
  for (int64_t row = 0; row < rows.count; ++row) {
    const auto* in = reinterpret_cast<const uint8_t*>(rows.first) + row * rows.pitch;
    if (row_bytes < kLongRunBytes) Prefetch(AddressOf(in) + ahead, row_bytes);
    for (const uint8_t* const end = in + row_bytes; in != end; in += in_bytes, out += out_bytes) {
      const auto slices = hn::LoadDup128(d, in);
      for (int64_t store = 0; store < stores; ++store) {
        const int64_t i = store * kStoreBytes;
        if (!kStream && i % kCacheLine == 0) PrefetchLine(AddressOf(out) + i + kWriteAhead);
        const auto copies = hn::TableLookupBytes(slices, hn::Load(d, sources + i));
        if (kStream) {
          hn::Stream(copies, d, out + i);
        } else {
          hn::StoreU(copies, d, out + i);
        }
      }
    }
  }
}

template <int kStoreBytes, bool kStream = false>
auto LoopWithStoresOf(const Step& step) {
  return step.out_bytes <= kStoreBytes       ? TakeSteps<1, kStoreBytes, kStream>
         : step.out_bytes <= 2 * kStoreBytes ? TakeSteps<2, kStoreBytes, kStream>
                                             : TakeSteps<0, kStoreBytes, kStream>;
}

// Streaming stores must be aligned and must not overlap, so they are only as wide as the load.
auto LoopFor(const Step& step, const char* out, bool stream, bool may_overrun) {
  if (stream && (AddressOf(out) | step.out_bytes) % kLoadedBytes == 0)
    return LoopWithStoresOf<kLoadedBytes, true>(step);
  return may_overrun || step.out_bytes % kVector == 0 ? LoopWithStoresOf<kVector>(step)
                                                      : LoopWithStoresOf<kLoadedBytes>(step);
}

Cursor ShuffleRuns(const Runs& runs, Cursor at, const char* end) {
  const int64_t count = runs.counts[0];
  const int64_t slices = std::min(kLoadedBytes / runs.slice_bytes, kMaxStepBytes / (runs.slice_bytes * count));
  const int64_t in_bytes = slices * runs.slice_bytes;
  // Each step loads and stores a whole vector.
  const int64_t readable = (runs.slices - at.slice) * runs.slice_bytes - kLoadedBytes;
  const int64_t steps = std::min(readable / in_bytes, (end - at.out - kVector) / (in_bytes * count));
  if (steps <= 0) return at;
  const Step step(slices, runs.slice_bytes, count);
  const auto loop = LoopFor(step, at.out, runs.stream, /*may_overrun=*/true);
  loop(step, steps, {runs.in + at.slice * runs.slice_bytes, 1, 0}, reinterpret_cast<uint8_t*>(at.out));
  if (runs.stream) hwy::FlushStream();
  return {at.slice + steps * slices, 0, at.out + steps * step.out_bytes};
}

// The shard counts the elements of x.
void ShuffleRows(const Problem& p, Shard shard, bool stream) {
  const int64_t width = p.x.width;
  const Step step(kLoadedBytes / p.slice_bytes, p.slice_bytes, p.copies_per_period);
  char* out = p.y.as<char>() + shard.begin * width * p.copies_per_period;
  const auto loop = LoopFor(step, out, stream, /*may_overrun=*/false);
  const LoopNest<1> nest(p.x.dims, {&p.x});
  const int64_t pitch = nest.next_to_innermost().step[0] * width;
  nest.ForEachSlab(shard.begin, shard.end, [&](const Offsets<1>& at, int64_t rows, int64_t length) {
    const int64_t steps = length * width / kLoadedBytes;
    loop(step, steps, {p.x.as<char>() + at[0] * width, rows, pitch}, reinterpret_cast<uint8_t*>(out));
    out += rows * steps * step.out_bytes;
  });
  if (stream) hwy::FlushStream();
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::repeat_interleave::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::repeat_interleave {
namespace {

// Whether x is a view whose rows are whole loads, and so need not be packed into a buffer first.
bool HasLoadableRows(const Problem& p) {
  if (p.x.dense() || !p.y.dense()) return false;
  const Loop<1> row = LoopNest<1>(p.x.dims, {&p.x}).innermost();
  return row.step[0] == 1 && row.size * p.x.width % kLoadedBytes == 0 && kLoadedBytes % p.slice_bytes == 0 &&
         kLoadedBytes * p.copies_per_period <= Shuffle::kMaxStepBytes;
}

}  // namespace

std::optional<Shuffle> Shuffle::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  const bool short_runs = p.slice_bytes <= kLoadedBytes && p.copies_per_period * p.slice_bytes <= kMaxRunBytes;
  if (machine.isa == Isa::kBaseline || p.period > 1 || !short_runs) return std::nullopt;
  const double steps = 100 + p.x.bytes / 16.0 + p.y.bytes / 28.0;
  return Shuffle{{p, machine, budget, AICPU_ACTIVE_FULL(ShuffleRuns), steps, /*can_stream=*/true}};
}

void Shuffle::Run(const Problem& p, const Workspace& workspace) const {
  if (!HasLoadableRows(p)) return RunByRun::Run(p, workspace);
  streaming.For(team, p.x.elements, kGrain / p.x.width, [&](Shard shard, bool stream) {
    AICPU_ACTIVE_FULL(ShuffleRows)(p, shard, stream);
  });
}

}  // namespace aicpu::lib_impl::repeat_interleave
#endif
