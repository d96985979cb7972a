#include <algorithm>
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

// `out` is aligned, and `count` is whole vectors.
template <Stores kStores, typename T>
void FillVectors(FloatRamp<T> ramp, int64_t first, int64_t count, T* out) {
  // A float32 counter would stall at 2^24, so that one counts in integers.
  using Counter = std::conditional_t<std::is_same_v<T, float>, int32_t, double>;
  const hn::ScalableTag<T> d;
  const hn::Rebind<Counter, decltype(d)> dc;
  const int64_t lanes = hn::Lanes(d);
  const bool scaled = ramp.unscale != 1;
  auto counter = hn::Iota(dc, static_cast<Counter>(first));
  HWY_UNROLL(4)
  for (int64_t i = 0; i < count; i += lanes) {
    hn::Vec<decltype(d)> position;
    if constexpr (std::is_same_v<T, float>) {
      position = hn::ConvertTo(d, counter);
    } else {
      position = counter;
    }
    auto value = hn::Add(hn::Set(d, ramp.start), hn::Mul(hn::Set(d, ramp.step), position));
    if (scaled) value = hn::Mul(value, hn::Set(d, ramp.unscale));
    if constexpr (kStores == Stores::kStreamed) {
      hn::Stream(value, d, out + i);
    } else {
      if (kStores == Stores::kPrefetched) PrefetchLine(AddressOf(out + i) + kReadAhead);
      hn::Store(value, d, out + i);
    }
    counter = hn::Add(counter, hn::Set(dc, static_cast<Counter>(lanes)));
  }
  if constexpr (kStores == Stores::kStreamed) hwy::FlushStream();
}

template <typename T>
void Fill(FloatRamp<T> ramp, int64_t first, int64_t count, T* out, Stores stores) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  constexpr int64_t kCounterLimit = std::is_same_v<T, float> ? INT32_MAX - kLanes : int64_t{1} << 53;
  const int64_t head = std::min<int64_t>(count, -reinterpret_cast<uintptr_t>(out) / sizeof(T) % kLanes);
  const int64_t body = std::clamp<int64_t>(kCounterLimit - first - head, 0, count - head) / kLanes * kLanes;
  for (int64_t i = 0; i < head; ++i) out[i] = ramp.At(first + i);
  // The compiler vectorizes a loop of single lanes only if it does not prefetch.
  const auto fill = stores == Stores::kStreamed                   ? FillVectors<Stores::kStreamed, T>
                    : stores == Stores::kPrefetched && kLanes > 1 ? FillVectors<Stores::kPrefetched, T>
                                                                  : FillVectors<Stores::kCached, T>;
  if (body > 0) fill(ramp, first + head, body, out + head);
  for (int64_t i = head + body; i < count; ++i) out[i] = ramp.At(first + i);
}

}  // namespace
}  // namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::lin_space {

void Fill(const FloatRamp<float>& ramp, int64_t first, int64_t count, float* out, Stores stores) {
  AICPU_ACTIVE(Fill<float>)(ramp, first, count, out, stores);
}

void Fill(const FloatRamp<double>& ramp, int64_t first, int64_t count, double* out, Stores stores) {
  AICPU_ACTIVE(Fill<double>)(ramp, first, count, out, stores);
}

}  // namespace aicpu::lib_impl::lin_space
#endif
