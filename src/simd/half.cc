#include "simd/half.h"

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/half.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

// Calls convert(d, i) for whole vectors of the `count` values, and then for each one that is left.
template <typename Convert>
HWY_INLINE void ForEachVector(const uint16_t* halves, int64_t count, const Convert& convert) {
  constexpr hn::ScalableTag<uint32_t> kD;
  constexpr int64_t kLanes = hn::MaxLanes(kD);
  // The memory after a short run is seldom the next to be converted, so it is not prefetched.
  const int64_t ahead = count * int64_t{sizeof(uint16_t)} < kReadAhead ? 0 : kReadAhead;
  int64_t i = 0;
  HWY_UNROLL(4)
  for (; i + kLanes <= count; i += kLanes) {
    PrefetchLine(AddressOf(halves + i) + ahead);
    convert(kD, i);
  }
  for (; i < count; ++i) convert(hn::CappedTag<uint32_t, 1>(), i);
}

template <class Format>
void Widen(const uint16_t* halves, int64_t count, float* floats) {
  ForEachVector(halves, count, [=](auto d, int64_t i) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> df;
    hn::StoreU(hn::BitCast(df, Format::Widen(d, hn::LoadU(Halves<decltype(d)>(), halves + i))), df, floats + i);
  });
}

template <class Format>
void Narrow(const float* floats, int64_t count, uint16_t* halves) {
  ForEachVector(halves, count, [=](auto d, int64_t i) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> df;
    hn::StoreU(Format::Narrow(d, hn::BitCast(d, hn::LoadU(df, floats + i))), Halves<decltype(d)>(), halves + i);
  });
}

auto WidenLoop(DataType dtype) { return dtype == DT_FLOAT16 ? Widen<Float16> : Widen<Bfloat16>; }

auto NarrowLoop(DataType dtype) {
  return VisitHalfFormat(dtype, [](auto format) { return &Narrow<decltype(format)>; });
}

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

void WidenHalves(DataType dtype, const void* halves, int64_t count, void* floats) {
  AICPU_ACTIVE(WidenLoop)(dtype)(static_cast<const uint16_t*>(halves), count, static_cast<float*>(floats));
}

void NarrowToHalves(DataType dtype, const void* floats, int64_t count, void* halves) {
  AICPU_ACTIVE(NarrowLoop)(dtype)(static_cast<const float*>(floats), count, static_cast<uint16_t*>(halves));
}

}  // namespace aicpu::lib_impl
#endif
