// A vector of rows at a time: int32 rows in 32-bit integers, and int64 rows in doubles, as vectors multiply no wider
// integers.
#include "ops/sparse_reshape/rows.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sparse_reshape/vectors.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;

// Each arithmetic turns a vector of coordinates into numbers and back, and divides such numbers.
template <typename T>
struct Arithmetic;

template <>
struct Arithmetic<int32_t> {
  using Lane = uint32_t;
  using D = hn::ScalableTag<Lane>;
  using V = hn::Vec<D>;
  static constexpr hn::ScalableTag<int32_t> kCoordinates{};

  static V ToNumbers(hn::Vec<decltype(kCoordinates)> coordinates) { return hn::BitCast(D(), coordinates); }
  static auto ToCoordinates(V numbers) { return hn::BitCast(kCoordinates, numbers); }

  explicit Arithmetic(const Divisor& divisor = Divisor(1))
      : multiplier(hn::Set(D(), divisor.NarrowMultiplier())), shift(hn::Set(D(), divisor.shift)) {}

  V Divide(V n) const {
    const hn::Repartition<uint64_t, D> wide;
    const V doubled = hn::Add(n, n);
    const auto even = hn::MulEven(doubled, multiplier);
    const auto odd = hn::MulEven(hn::BitCast(D(), hn::ShiftRight<32>(hn::BitCast(wide, doubled))), multiplier);
    return hn::Shr(hn::OddEven(hn::BitCast(D(), odd), hn::BitCast(D(), hn::ShiftRight<32>(even))), shift);
  }

  V multiplier;
  V shift;
};

template <>
struct Arithmetic<int64_t> {
  using Lane = double;
  using D = hn::ScalableTag<Lane>;
  using V = hn::Vec<D>;
  static constexpr hn::ScalableTag<int64_t> kCoordinates{};

  // A whole number below 2^52 is the low bits of itself plus 2^52.
  static V Bias() { return hn::Set(D(), 0x1p52); }
  static V ToNumbers(hn::Vec<decltype(kCoordinates)> coordinates) {
    return hn::Sub(hn::Or(hn::BitCast(D(), coordinates), Bias()), Bias());
  }
  static auto ToCoordinates(V numbers) { return hn::BitCast(kCoordinates, hn::Xor(hn::Add(numbers, Bias()), Bias())); }

  explicit Arithmetic(const Divisor& divisor = Divisor(1))
      : reciprocal(hn::Set(D(), 1 / static_cast<double>(divisor.value))) {}

  // The half keeps the quotient further from a whole number than two roundings of any kind can move it.
  V Divide(V n) const { return hn::Floor(hn::Mul(hn::Add(n, hn::Set(D(), 0.5)), reciprocal)); }

  V reciprocal;
};

// In both of these, A is an Arithmetic.
template <int kRank, typename T, typename A = Arithmetic<T>>
bool Flatten(const Reshape& reshape, const T* in, typename A::Lane* flat) {
  const auto dc = A::kCoordinates;
  const typename A::D d;
  const int64_t lanes = hn::Lanes(d);
  hn::Vec<decltype(dc)> last[kRank];
  typename A::V dims[kRank];
  for (int axis = 0; axis < kRank; ++axis) {
    last[axis] = hn::Set(dc, static_cast<T>(reshape.from[axis] - 1));
    dims[axis] = hn::Set(d, static_cast<typename A::Lane>(reshape.from[axis]));
  }
  auto signs = hn::Zero(dc);  // negative where a coordinate is outside [0, last]
  for (int64_t row = 0; row < kBlockRows; row += lanes, in += lanes * kRank) {
    for (int line = 0; line < kRank; line += 2) PrefetchLine(AddressOf(in + line * lanes) + kReadAhead);
    hn::Vec<decltype(dc)> c[kRank];
    if constexpr (kRank == 1) c[0] = hn::LoadU(dc, in);
    if constexpr (kRank == 2) hn::LoadInterleaved2(dc, in, c[0], c[1]);
    if constexpr (kRank == 3) hn::LoadInterleaved3(dc, in, c[0], c[1], c[2]);
    if constexpr (kRank == 4) hn::LoadInterleaved4(dc, in, c[0], c[1], c[2], c[3]);
    auto position = A::ToNumbers(c[0]);
    for (int axis = 1; axis < kRank; ++axis) position = hn::Add(hn::Mul(position, dims[axis]), A::ToNumbers(c[axis]));
    for (int axis = 0; axis < kRank; ++axis) signs = hn::Or(signs, hn::Or(c[axis], hn::Sub(last[axis], c[axis])));
    hn::Store(position, d, flat + row);
  }
  return hn::AllFalse(dc, hn::Lt(signs, hn::Zero(dc)));
}

template <int kRank, typename T, typename A = Arithmetic<T>>
void Unflatten(const Reshape& reshape, const typename A::Lane* flat, T* out) {
  const auto dc = A::kCoordinates;
  const typename A::D d;
  const int64_t lanes = hn::Lanes(d);
  A divisors[kRank];
  typename A::V dims[kRank];
  for (int axis = 1; axis < kRank; ++axis) {
    divisors[axis] = A(reshape.divisors[axis]);
    dims[axis] = hn::Set(d, static_cast<typename A::Lane>(reshape.divisors[axis].value));
  }
  for (int64_t row = 0; row < kBlockRows; row += lanes, out += lanes * kRank) {
    hn::Vec<decltype(dc)> c[kRank];
    auto rest = hn::Load(d, flat + row);
    for (int axis = kRank - 1; axis > 0; --axis) {
      const auto quotient = divisors[axis].Divide(rest);
      c[axis] = A::ToCoordinates(hn::Sub(rest, hn::Mul(quotient, dims[axis])));
      rest = quotient;
    }
    c[0] = A::ToCoordinates(rest);
    if constexpr (kRank == 1) hn::StoreU(c[0], dc, out);
    if constexpr (kRank == 2) hn::StoreInterleaved2(c[0], c[1], dc, out);
    if constexpr (kRank == 3) hn::StoreInterleaved3(c[0], c[1], c[2], dc, out);
    if constexpr (kRank == 4) hn::StoreInterleaved4(c[0], c[1], c[2], c[3], dc, out);
  }
}

template <typename T>
bool ConvertBlock(const Reshape& reshape, const T* in, T* out) {
  static constexpr decltype(&Flatten<1, T>) kFlatten[kMaxVectorRank] = {Flatten<1, T>, Flatten<2, T>, Flatten<3, T>,
                                                                        Flatten<4, T>};
  static constexpr decltype(&Unflatten<1, T>) kUnflatten[kMaxVectorRank] = {Unflatten<1, T>, Unflatten<2, T>,
                                                                            Unflatten<3, T>, Unflatten<4, T>};
  HWY_ALIGN typename Arithmetic<T>::Lane flat[kBlockRows];
  if (!kFlatten[reshape.from_rank - 1](reshape, in, flat)) return false;
  kUnflatten[reshape.to_rank - 1](reshape, flat, out);
  return true;
}

#else

template <typename T>
bool ConvertBlock(const Reshape& reshape, const T* in, T* out) {
  return ConvertRows(reshape, in, kBlockRows, out);
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::sparse_reshape {

bool ConvertBlockInVectors(const Reshape& reshape, const int32_t* in, int32_t* out) {
  return AICPU_ACTIVE(ConvertBlock<int32_t>)(reshape, in, out);
}

bool ConvertBlockInVectors(const Reshape& reshape, const int64_t* in, int64_t* out) {
  return AICPU_ACTIVE(ConvertBlock<int64_t>)(reshape, in, out);
}

}  // namespace aicpu::lib_impl::sparse_reshape
#endif
