// A vector of rows at a time, where every coordinate and flat position fits in 31 bits.
#include "ops/sparse_reshape/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sparse_reshape/vectors.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using D = hn::ScalableTag<uint32_t>;
using V = hn::Vec<D>;
constexpr D kD;
constexpr int64_t kLanes = hn::MaxLanes(kD);

V MultiplyHigh(V a, V b) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(kD, static_cast<uint32_t>(uint64_t{hn::GetLane(a)} * hn::GetLane(b) >> 32));
#else
  const hn::Repartition<uint64_t, D> wide;
  const auto even = hn::MulEven(a, b);
  const auto odd = hn::MulEven(hn::BitCast(kD, hn::ShiftRight<32>(hn::BitCast(wide, a))), b);
  return hn::OddEven(hn::BitCast(kD, odd), hn::BitCast(kD, hn::ShiftRight<32>(even)));
#endif
}

template <int kRank>
bool Flatten(const Reshape& reshape, const uint32_t* in, uint32_t* flat) {
  V dims[kRank];
  V greatest[kRank];
  for (int axis = 0; axis < kRank; ++axis) {
    dims[axis] = hn::Set(kD, static_cast<uint32_t>(reshape.from[axis]));
    greatest[axis] = hn::Zero(kD);
  }
  for (int64_t row = 0; row < kBlockRows; row += kLanes, in += kLanes * kRank) {
    V c[kRank];
    if constexpr (kRank == 1) c[0] = hn::LoadU(kD, in);
    if constexpr (kRank == 2) hn::LoadInterleaved2(kD, in, c[0], c[1]);
    if constexpr (kRank == 3) hn::LoadInterleaved3(kD, in, c[0], c[1], c[2]);
    if constexpr (kRank == 4) hn::LoadInterleaved4(kD, in, c[0], c[1], c[2], c[3]);
    V position = c[0];
    for (int axis = 1; axis < kRank; ++axis) position = hn::Add(hn::Mul(position, dims[axis]), c[axis]);
    for (int axis = 0; axis < kRank; ++axis) greatest[axis] = hn::Max(greatest[axis], c[axis]);
    hn::Store(position, kD, flat + row);
  }
  for (int axis = 0; axis < kRank; ++axis) {
    if (!hn::AllTrue(kD, hn::Lt(greatest[axis], dims[axis]))) return false;
  }
  return true;
}

template <int kRank>
void Unflatten(const Reshape& reshape, const uint32_t* flat, uint32_t* out) {
  V dims[kRank];
  V multipliers[kRank];
  V shifts[kRank];
  for (int axis = 1; axis < kRank; ++axis) {
    const Divisor& divisor = reshape.divisors[axis];
    dims[axis] = hn::Set(kD, static_cast<uint32_t>(divisor.value));
    multipliers[axis] = hn::Set(kD, divisor.NarrowMultiplier());
    shifts[axis] = hn::Set(kD, divisor.shift);
  }
  for (int64_t row = 0; row < kBlockRows; row += kLanes, out += kLanes * kRank) {
    V c[kRank];
    c[0] = hn::Load(kD, flat + row);
    for (int axis = kRank - 1; axis > 0; --axis) {
      const V quotient = hn::Shr(MultiplyHigh(hn::Add(c[0], c[0]), multipliers[axis]), shifts[axis]);
      c[axis] = hn::Sub(c[0], hn::Mul(quotient, dims[axis]));
      c[0] = quotient;
    }
    if constexpr (kRank == 1) hn::StoreU(c[0], kD, out);
    if constexpr (kRank == 2) hn::StoreInterleaved2(c[0], c[1], kD, out);
    if constexpr (kRank == 3) hn::StoreInterleaved3(c[0], c[1], c[2], kD, out);
    if constexpr (kRank == 4) hn::StoreInterleaved4(c[0], c[1], c[2], c[3], kD, out);
  }
}

bool ConvertBlock(const Reshape& reshape, const int32_t* in, int32_t* out) {
  static constexpr decltype(&Flatten<1>) kFlatten[kMaxVectorRank] = {Flatten<1>, Flatten<2>, Flatten<3>, Flatten<4>};
  static constexpr decltype(&Unflatten<1>) kUnflatten[kMaxVectorRank] = {Unflatten<1>, Unflatten<2>, Unflatten<3>,
                                                                         Unflatten<4>};
  HWY_ALIGN uint32_t flat[kBlockRows];
  if (!kFlatten[reshape.from_rank - 1](reshape, reinterpret_cast<const uint32_t*>(in), flat)) return false;
  kUnflatten[reshape.to_rank - 1](reshape, flat, reinterpret_cast<uint32_t*>(out));
  return true;
}

}  // namespace
}  // namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::sparse_reshape {

bool ConvertBlockInVectors(const Reshape& reshape, const int32_t* in, int32_t* out) {
  return AICPU_ACTIVE(ConvertBlock)(reshape, in, out);
}

}  // namespace aicpu::lib_impl::sparse_reshape
#endif
