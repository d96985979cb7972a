#include "ops/scatter_elements/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scatter_elements/decode.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<int64_t> kD;
using V = hn::Vec<decltype(kD)>;

HWY_MAYBE_UNUSED V LoadIndices(const int64_t* indices) { return hn::LoadU(kD, indices); }
HWY_MAYBE_UNUSED V LoadIndices(const int32_t* indices) {
  return hn::PromoteTo(kD, hn::LoadU(hn::Rebind<int32_t, decltype(kD)>(), indices));
}

template <typename Index>
bool Decode(const Index* indices, int64_t count, int64_t length, int64_t stride, const int64_t* bases,
            int64_t* offsets) {
  int64_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  if ((length | Magnitude(stride)) <= INT32_MAX) {  // vectors multiply only 32 bits
    const hn::Repartition<int32_t, decltype(kD)> halves;
    const int64_t lanes = hn::Lanes(kD);
    const V lengths = hn::Set(kD, length);
    const V last = hn::Set(kD, length - 1);
    const auto strides = hn::Set(halves, static_cast<int32_t>(stride));
    V signs = hn::Zero(kD);  // negative where a row is outside [0, last]
    HWY_UNROLL(4)
    for (; i + lanes <= count; i += lanes) {
      const V index = LoadIndices(indices + i);
      const V row = hn::Add(index, hn::IfThenElseZero(hn::Lt(index, hn::Zero(kD)), lengths));
      signs = hn::Or(signs, hn::Or(row, hn::Sub(last, row)));
      const V offset = hn::MulEven(hn::BitCast(halves, row), strides);
      hn::Store(hn::Add(offset, hn::Load(kD, bases + i)), kD, offsets + i);
    }
    if (!hn::AllFalse(kD, hn::Lt(signs, hn::Zero(kD)))) return false;
  }
#endif
  for (; i < count; ++i) {
    const int64_t row = WrapIndex(indices[i], length);
    if (static_cast<uint64_t>(row) >= static_cast<uint64_t>(length)) return false;
    offsets[i] = row * stride + bases[i];
  }
  return true;
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter_elements {

bool DecodeIndices(Indices indices, int64_t count, int64_t length, int64_t stride, const int64_t* bases,
                   int64_t* offsets) {
  return indices.Visit([&](const auto* typed) {
    using Index = std::decay_t<decltype(*typed)>;
    return AICPU_ACTIVE(Decode<Index>)(typed, count, length, stride, bases, offsets);
  });
}

}  // namespace aicpu::lib_impl::scatter_elements
#endif
