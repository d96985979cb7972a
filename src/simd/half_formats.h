// Converts one vector between float32 and the 16-bit floats. Highway's portable conversions truncate, so only the ones
// that the hardware rounds are used. Include this after for_each_isa.h: it is read on every pass, and has no guard.
#include <cfenv>

#include "aicpu/types.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
using Halves = hn::Rebind<uint16_t, D>;

// Drops the low kBits bits, rounding to nearest even.
template <int kBits, class D>
hn::Vec<D> RoundOff(D d, hn::Vec<D> bits) {
  const auto odd = hn::And(hn::ShiftRight<kBits>(bits), hn::Set(d, 1));
  return hn::ShiftRight<kBits>(hn::Add(hn::Add(bits, hn::Set(d, (1 << (kBits - 1)) - 1)), odd));
}

// Each format converts the bits of one vector. D has uint32_t lanes.
struct Bfloat16 {
  template <class D>
  static hn::Vec<D> Widen(D d, hn::Vec<Halves<D>> halves) {
    return hn::ShiftLeft<16>(hn::PromoteTo(d, halves));
  }

  // A NaN here was widened from a half or made by the hardware, so its low bits are 0 and it survives rounding.
  template <class D>
  static hn::Vec<Halves<D>> Narrow(D d, hn::Vec<D> floats) {
    return hn::DemoteTo(Halves<D>(), hn::BitCast(hn::RebindToSigned<D>(), RoundOff<16>(d, floats)));
  }
};

struct PortableFloat16 {
  static constexpr uint32_t kRebias = (127 - 15) << 23;

  template <class D>
  static hn::Vec<D> Widen(D d, hn::Vec<Halves<D>> halves) {
    const hn::RebindToSigned<D> di;
    const hn::Rebind<float, D> df;
    const auto bits = hn::PromoteTo(d, halves);
    const auto magnitude = hn::And(bits, hn::Set(d, 0x7FFF));
    const auto subnormal =
        hn::BitCast(d, hn::Mul(hn::ConvertTo(df, hn::BitCast(di, magnitude)), hn::Set(df, 0x1p-24F)));
    const auto rebias =
        hn::IfThenElse(hn::Lt(magnitude, hn::Set(d, 0x7C00)), hn::Set(d, kRebias), hn::Set(d, 2 * kRebias));
    const auto normal = hn::Add(hn::ShiftLeft<13>(magnitude), rebias);
    return hn::Or(hn::IfThenElse(hn::Lt(magnitude, hn::Set(d, 0x400)), subnormal, normal),
                  hn::ShiftLeft<16>(hn::Xor(bits, magnitude)));
  }

  // In integers alone, so that the caller's rounding mode has no say.
  template <class D>
  static hn::Vec<Halves<D>> Narrow(D d, hn::Vec<D> floats) {
    const auto one = hn::Set(d, 1);
    const auto magnitude = hn::And(floats, hn::Set(d, 0x7FFFFFFF));
    const auto exponent = hn::Min(hn::Max(hn::ShiftRight<23>(magnitude), hn::Set(d, 101)), hn::Set(d, 112));
    const auto dropped = hn::Sub(hn::Set(d, 126), exponent);
    const auto significand = hn::Or(hn::And(magnitude, hn::Set(d, 0x7FFFFF)), hn::Set(d, 0x800000));
    const auto bias =
        hn::Add(hn::Sub(hn::Shl(one, hn::Sub(dropped, one)), one), hn::And(hn::Shr(significand, dropped), one));
    const auto subnormal = hn::Shr(hn::Add(significand, bias), dropped);
    const auto normal = hn::Min(RoundOff<13>(d, hn::Sub(magnitude, hn::Set(d, kRebias))), hn::Set(d, 0x7C00));
    const auto nan = hn::And(hn::ShiftRight<13>(magnitude), hn::Set(d, 0x7FFF));
    auto half = hn::IfThenElse(hn::Lt(magnitude, hn::Set(d, 113 << 23)), subnormal, normal);
    half = hn::IfThenElse(hn::Lt(hn::Set(d, 0x7F800000), magnitude), nan, half);
    half = hn::Or(half, hn::ShiftRight<16>(hn::Xor(floats, magnitude)));
    return hn::DemoteTo(Halves<D>(), hn::BitCast(hn::RebindToSigned<D>(), half));
  }
};

#if AICPU_FULL_SIMD

// The hardware would quiet a signalling NaN, so the rare vector that holds a NaN takes the portable way.
struct Float16 {
  template <class D>
  static hn::Vec<D> Widen(D d, hn::Vec<Halves<D>> halves) {
    const hn::Rebind<float, D> df;
    const auto floats = hn::PromoteTo(df, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), halves));
    return HWY_LIKELY(hn::AllTrue(df, hn::Eq(floats, floats))) ? hn::BitCast(d, floats)
                                                               : PortableFloat16::Widen(d, halves);
  }

  template <class D>
  static hn::Vec<Halves<D>> Narrow(D d, hn::Vec<D> bits) {
    const hn::Rebind<float, D> df;
    const auto floats = hn::BitCast(df, bits);
    if (HWY_UNLIKELY(!hn::AllTrue(df, hn::Eq(floats, floats)))) return PortableFloat16::Narrow(d, bits);
    return hn::BitCast(Halves<D>(), hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), floats));
  }
};

#else

using Float16 = PortableFloat16;

#endif

template <typename Visitor>
auto VisitHalfFormat(DataType dtype, const Visitor& visit) {
#if HWY_ARCH_ARM_A64
  // NEON's conversion to float16 follows the caller's rounding mode.
  if (dtype == DT_FLOAT16 && std::fegetround() != FE_TONEAREST) return visit(PortableFloat16());
#endif
  return dtype == DT_FLOAT16 ? visit(Float16()) : visit(Bfloat16());
}

}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
