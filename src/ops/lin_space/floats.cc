// The vector loop of a ramp of floats.
#include <algorithm>
#include <limits>
#include <type_traits>

#include "ops/lin_space/ramp.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/lin_space/floats.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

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

}  // namespace
}  // namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::lin_space {

template <typename T>
void FloatRamp<T>::Fill(int64_t first, int64_t count, char* out, Stores stores) const {
  AICPU_ACTIVE(Fill<T>)(*this, first, count, reinterpret_cast<T*>(out), stores);
}

template struct FloatRamp<float>;
template struct FloatRamp<double>;

}  // namespace aicpu::lib_impl::lin_space
#endif
