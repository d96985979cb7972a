// The vector loop of a ramp of integers. Each lane keeps a quotient and a remainder, and steps both by additions alone.
#include "ops/lin_space/ramp.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/lin_space/integers.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One vector of consecutive values, which moves on by `stride` values at a time.
template <class D>
class Stepper {
 public:
  Stepper(const IntegerRamp& ramp, int64_t first, int64_t stride) {
    HWY_ALIGN int64_t floors[hn::MaxLanes(D())];
    HWY_ALIGN int64_t remainders[hn::MaxLanes(D())];
    for (size_t lane = 0; lane < hn::Lanes(d_); ++lane) {
      const IntegerRamp::Rational value = ramp.Advance(ramp.start, first + lane);
      floors[lane] = static_cast<int64_t>(value.floor);
      remainders[lane] = static_cast<int64_t>(value.remainder);
    }
    const IntegerRamp::Rational step = ramp.Advance(0, stride);
    floor_ = hn::Load(d_, floors);
    remainder_ = hn::Load(d_, remainders);
    intervals_ = hn::Set(d_, static_cast<int64_t>(ramp.intervals));
    floor_step_ = hn::Set(d_, static_cast<int64_t>(step.floor + 1));
    remainder_step_ = hn::Set(d_, static_cast<int64_t>(step.remainder - ramp.intervals));
    sign_bit_ = hn::Set(d_, ramp.is_signed ? INT64_MIN : 0);
  }

  template <typename T>
  HWY_INLINE void StoreAndStep(T* out) {
    // Truncation rounds a negative value up, if it has a remainder.
    const auto negative_and_inexact = hn::And(hn::And(floor_, sign_bit_), hn::Sub(hn::Zero(d_), remainder_));
    const hn::RebindToUnsigned<D> du;
    const auto value = hn::Add(hn::BitCast(du, floor_), hn::ShiftRight<63>(hn::BitCast(du, negative_and_inexact)));
    if constexpr (sizeof(T) == 8) {
      hn::StoreU(value, du, out);
    } else {
      hn::StoreU(hn::TruncateTo(hn::Rebind<T, D>(), value), hn::Rebind<T, D>(), out);
    }
    // The steps assume a carry. Where there was none, take it back.
    remainder_ = hn::Add(remainder_, remainder_step_);
    const auto no_carry = hn::VecFromMask(d_, hn::Lt(remainder_, hn::Zero(d_)));
    remainder_ = hn::Add(remainder_, hn::And(no_carry, intervals_));
    floor_ = hn::Add(hn::Add(floor_, floor_step_), no_carry);
  }

 private:
  D d_;
  hn::Vec<D> floor_, remainder_, intervals_, floor_step_, remainder_step_, sign_bit_;
};

template <typename T>
void FillAs(const IntegerRamp& ramp, int64_t first, int64_t count, T* out, int64_t ahead) {
  using Vectors = hn::ScalableTag<int64_t>;
  constexpr int64_t kLanes = hn::MaxLanes(Vectors());
  int64_t i = 0;
  if (count >= 8 * kLanes) {
    // Two steppers take turns, as each step of one must wait for its last.
    Stepper<Vectors> even(ramp, first, 2 * kLanes);
    Stepper<Vectors> odd(ramp, first + kLanes, 2 * kLanes);
    for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
      PrefetchLine(AddressOf(out + i) + ahead);
      even.StoreAndStep(out + i);
      odd.StoreAndStep(out + i + kLanes);
    }
  }
  for (Stepper<hn::CappedTag<int64_t, 1>> single(ramp, first + i, 1); i < count; ++i) single.StoreAndStep(out + i);
}

void Fill(const IntegerRamp& ramp, int64_t first, int64_t count, void* out, Stores stores) {
  const int64_t ahead = stores == Stores::kCached ? 0 : kReadAhead;
  switch (ramp.width) {
    case 1:
      return FillAs(ramp, first, count, static_cast<uint8_t*>(out), ahead);
    case 2:
      return FillAs(ramp, first, count, static_cast<uint16_t*>(out), ahead);
    case 4:
      return FillAs(ramp, first, count, static_cast<uint32_t*>(out), ahead);
    default:
      return FillAs(ramp, first, count, static_cast<uint64_t*>(out), ahead);
  }
}

}  // namespace
}  // namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::lin_space {

IntegerRamp::IntegerRamp(uint64_t first, uint64_t last, int64_t num, DataType dtype)
    : start(first), intervals(num - 1), width(InfoOf(dtype).width), is_signed(kSignedTypes.Has(dtype)) {
  const bool falls = is_signed ? static_cast<int64_t>(last) < static_cast<int64_t>(first) : last < first;
  const uint64_t distance = falls ? first - last : last - first;
  const uint64_t whole = distance / intervals;
  const uint64_t part = distance % intervals;
  step = !falls ? Rational{whole, part} : part == 0 ? Rational{-whole, 0} : Rational{-whole - 1, intervals - part};
}

void IntegerRamp::Fill(int64_t first, int64_t count, char* out, Stores stores) const {
  AICPU_ACTIVE(Fill)(*this, first, count, out, stores);
}

}  // namespace aicpu::lib_impl::lin_space
#endif
