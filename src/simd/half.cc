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

// What follows a short run is seldom what comes next.
int64_t AheadOf(int64_t count) { return count * int64_t{sizeof(uint16_t)} < kReadAhead ? 0 : kReadAhead; }

// These two convert whole vectors from `i` on, and return where they stopped.
template <class Kind, class D>
int64_t WidenFrom(D d, int64_t i, const uint16_t* halves, int64_t count, float* floats) {
  const hn::Rebind<float, D> df;
  const int64_t lanes = hn::Lanes(d);
  const int64_t ahead = AheadOf(count);
  HWY_UNROLL(4)
  for (; i + lanes <= count; i += lanes) {
    PrefetchLine(AddressOf(halves + i) + ahead);
    hn::StoreU(hn::BitCast(df, Kind::Widen(d, hn::LoadU(Halves<D>(), halves + i))), df, floats + i);
  }
  return i;
}

template <class Kind, class D>
int64_t NarrowFrom(D d, int64_t i, const float* floats, int64_t count, uint16_t* halves) {
  const hn::Rebind<float, D> df;
  const int64_t lanes = hn::Lanes(d);
  const int64_t ahead = AheadOf(count);
  HWY_UNROLL(4)
  for (; i + lanes <= count; i += lanes) {
    PrefetchLine(AddressOf(halves + i) + ahead);
    hn::StoreU(Kind::Narrow(d, hn::BitCast(d, hn::LoadU(df, floats + i))), Halves<D>(), halves + i);
  }
  return i;
}

template <class Kind>
void Widen(const uint16_t* halves, int64_t count, float* floats) {
  const int64_t done = WidenFrom<Kind>(hn::ScalableTag<uint32_t>(), 0, halves, count, floats);
  WidenFrom<Kind>(hn::CappedTag<uint32_t, 1>(), done, halves, count, floats);
}

template <class Kind>
void Narrow(const float* floats, int64_t count, uint16_t* halves) {
  const int64_t done = NarrowFrom<Kind>(hn::ScalableTag<uint32_t>(), 0, floats, count, halves);
  NarrowFrom<Kind>(hn::CappedTag<uint32_t, 1>(), done, floats, count, halves);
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
