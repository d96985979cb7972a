// The vector loops of a ramp of floats.
#include <algorithm>
#include <limits>
#include <type_traits>

#include "ops/lin_space/ramp.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/lin_space/floats.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A float32 counter would stall at 2^24, so later positions are counted in integers, which costs a conversion.
template <typename T>
using LongCounter = std::conditional_t<std::is_same_v<T, float>, int32_t, double>;

// Each step writes two cache lines, with a counter for each vector, so that none waits for another.
template <typename T>
constexpr int64_t kStepValues = 2 * kCacheLine / sizeof(T);

// `out` begins a cache line, and `count` is whole steps.
template <Stores kStores, bool kScaled, typename T, typename Counter = LongCounter<T>>
void FillLines(FloatRamp<T> ramp, int64_t first, int64_t count, T* out) {
  const hn::ScalableTag<T> d;
  const hn::Rebind<Counter, decltype(d)> dc;
  constexpr int kLanes = hn::MaxLanes(d);
  hn::Vec<decltype(dc)> counters[kStepValues<T> / kLanes];
  for (int i = 0; i < kStepValues<T>; i += kLanes) counters[i / kLanes] = hn::Iota(dc, static_cast<Counter>(first + i));
  for (const T* const end = out + count; out != end; out += kStepValues<T>) {
    if (kStores == Stores::kPrefetched) {
      PrefetchLine(AddressOf(out) + kReadAhead);
      PrefetchLine(AddressOf(out) + kReadAhead + kCacheLine);
    }
    for (int i = 0; i < kStepValues<T>; i += kLanes) {
      auto& counter = counters[i / kLanes];
      hn::Vec<decltype(d)> position;
      if constexpr (std::is_same_v<T, Counter>) {
        position = counter;
      } else {
        position = hn::ConvertTo(d, counter);
      }
      counter = hn::Add(counter, hn::Set(dc, kStepValues<T>));
      auto value = hn::Add(hn::Set(d, ramp.start), hn::Mul(hn::Set(d, ramp.step), position));
      if (kScaled) value = hn::Mul(value, hn::Set(d, ramp.unscale));
      kStores == Stores::kStreamed ? hn::Stream(value, d, out + i) : hn::Store(value, d, out + i);
    }
  }
  if (kStores == Stores::kStreamed) hwy::FlushStream();
}

template <typename T>
void Fill(FloatRamp<T> ramp, int64_t first, int64_t count, T* out, Stores stores) {
  constexpr int64_t kCounterLimit = std::is_same_v<T, float> ? INT32_MAX - 2 * kStepValues<T> : int64_t{1} << 53;
  constexpr int64_t kExactLimit = int64_t{1} << std::numeric_limits<T>::digits;
  const int64_t head = std::min<int64_t>(count, -AddressOf(out) % kCacheLine / sizeof(T));
  const int64_t body = RoundDown(std::clamp<int64_t>(kCounterLimit - first - head, 0, count - head), kStepValues<T>);
  for (int64_t i = 0; i < head; ++i) out[i] = ramp.At(first + i);
  const auto fill = ramp.unscale != 1               ? FillLines<Stores::kPrefetched, /*kScaled=*/true, T>
                    : stores == Stores::kStreamed   ? FillLines<Stores::kStreamed, false, T>
                    : stores == Stores::kPrefetched ? FillLines<Stores::kPrefetched, false, T>
                    : first + count < kExactLimit   ? FillLines<Stores::kCached, false, T, /*Counter=*/T>
                                                    : FillLines<Stores::kCached, false, T>;
  if (body > 0) fill(ramp, first + head, body, out + head);
  for (int64_t i = head + body; i < count; ++i) out[i] = ramp.At(first + i);
}

template <class Format, class D>
HWY_INLINE void StoreHalves(D /*d*/, hn::Vec<D> values, uint16_t* out) {
  const hn::RebindToUnsigned<D> du;
  const hn::Rebind<uint16_t, D> dh;
  // Arithmetic gives no signalling NaN, so this spares the format's test for one.
  if constexpr (AICPU_FULL_SIMD && std::is_same_v<Format, lib_impl::HWY_NAMESPACE::Float16>) {
    hn::StoreU(hn::BitCast(dh, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), values)), dh, out);
  } else {
    hn::StoreU(Format::Narrow(du, hn::BitCast(du, values)), dh, out);
  }
}

template <class Format>
void FillHalvesAs(FloatRamp<float> ramp, int64_t first, int64_t count, uint16_t* out, Stores stores) {
  constexpr int64_t kBlock = 256;
  // The widest gap between two halves, relative to their values.
  constexpr float kSpacing = std::is_same_v<Format, lib_impl::HWY_NAMESPACE::Bfloat16> ? 0x1p-7F : 0x1p-10F;
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto half_at = [&](int64_t i) HWY_ATTR {
    const hn::CappedTag<float, 1> single;
    uint16_t half = 0;
    StoreHalves<Format>(single, hn::Set(single, ramp.At(first + i)), &half);
    return half;
  };
  for (int64_t begin = 0, end = 0; begin < count; begin = end) {
    // A ramp is monotonic and halves are few, so most blocks of a gentle one hold a single value. A steep one goes in
    // longer blocks.
    const bool is_gentle = std::abs(ramp.step) * 2 * kBlock <= std::abs(ramp.At(first + begin)) * kSpacing;
    end = std::min(count, begin + (is_gentle ? kBlock : 8 * kBlock));
    if (stores != Stores::kCached) Prefetch(AddressOf(out + begin) + kReadAhead, (end - begin) * sizeof(uint16_t));
    if (is_gentle && half_at(begin) == half_at(end - 1)) {
      std::fill(out + begin, out + end, half_at(begin));
      continue;
    }
    int64_t i = begin;
    if (first + end < INT32_MAX - kLanes) {
      auto counter = hn::Iota(di, static_cast<int32_t>(first + begin));
      HWY_UNROLL(4)
      for (; i + kLanes <= end; i += kLanes, counter = hn::Add(counter, hn::Set(di, kLanes))) {
        const auto value = hn::Add(hn::Set(d, ramp.start), hn::Mul(hn::Set(d, ramp.step), hn::ConvertTo(d, counter)));
        StoreHalves<Format>(d, hn::Mul(value, hn::Set(d, ramp.unscale)), out + i);
      }
    }
    for (; i < end; ++i) out[i] = half_at(i);
  }
}

auto HalvesLoop(DataType dtype) {
  return lib_impl::HWY_NAMESPACE::VisitHalfFormat(dtype, [](auto format) { return &FillHalvesAs<decltype(format)>; });
}

}  // namespace
}  // namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::lin_space {

template <typename T>
void FloatRamp<T>::Fill(int64_t first, int64_t count, char* out, Stores stores) const {
  AICPU_ACTIVE(Fill<T>)(*this, first, count, reinterpret_cast<T*>(out), stores);
}

void FillHalves(const FloatRamp<float>& ramp, DataType dtype, int64_t first, int64_t count, char* out, Stores stores) {
  AICPU_ACTIVE(HalvesLoop)(dtype)(ramp, first, count, reinterpret_cast<uint16_t*>(out), stores);
}

template struct FloatRamp<float>;
template struct FloatRamp<double>;

}  // namespace aicpu::lib_impl::lin_space
#endif
