// A vector of rows at a time: in 32-bit integers, or else in doubles, as vectors multiply no wider integers.
#include <limits>

#include "ops/sparse_reshape/column_cycle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sparse_reshape/vectors.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD

namespace hn = hwy::HWY_NAMESPACE;

// Each arithmetic turns a vector of coordinates into numbers and back, and divides such numbers.
// This one is exact for dense sizes below 2^31.
struct Words {
  using Coordinate = int32_t;
  using D = hn::ScalableTag<uint32_t>;
  using V = hn::Vec<D>;
  static constexpr hn::ScalableTag<int32_t> kCoordinates{};

  static V ToNumbers(hn::Vec<decltype(kCoordinates)> coordinates) { return hn::BitCast(D(), coordinates); }
  static auto ToCoordinates(V numbers) { return hn::BitCast(kCoordinates, numbers); }
  static V Join(V quotient, V dim, V remainder) { return hn::Add(hn::Mul(quotient, dim), remainder); }
  static V Remainder(V n, V quotient, V dim) { return hn::Sub(n, hn::Mul(quotient, dim)); }

  explicit Words(const Divisor& divisor = Divisor(1))
      : multiplier(hn::Set(D(), divisor.NarrowMultiplier())),
        odd_multiplier(multiplier),
        shift(hn::Set(D(), divisor.shift)) {}
  Words(const ColumnCycle::Divisors& divisors, int64_t at)
      : multiplier(hn::LoadU(D(), divisors.multipliers + at)),
        odd_multiplier(hn::LoadU(D(), divisors.multipliers + at + 1)),
        shift(hn::LoadU(D(), divisors.shifts + at)) {}
  static V DimsOf(const ColumnCycle& cycle, int64_t at) { return hn::LoadU(D(), cycle.word_dims + at); }

  V Divide(V n) const {
    const hn::Repartition<uint64_t, D> wide;
    const V doubled = hn::Add(n, n);
    const auto even = hn::MulEven(doubled, multiplier);
    const auto odd = hn::MulEven(hn::BitCast(D(), hn::ShiftRight<32>(hn::BitCast(wide, doubled))), odd_multiplier);
    return hn::Shr(hn::OddEven(hn::BitCast(D(), odd), hn::BitCast(D(), hn::ShiftRight<32>(even))), shift);
  }

  V multiplier;
  V odd_multiplier;  // in the even lanes
  V shift;
};

// Exact for dense sizes up to 2^49. So are its products and sums, and so it does not matter which targets fuse them.
template <typename T>
struct Doubles {
  using Coordinate = T;
  using D = hn::ScalableTag<double>;
  using V = hn::Vec<D>;
  static constexpr hn::Rebind<T, D> kCoordinates{};

  // A whole number below 2^52 is the low bits of itself plus 2^52.
  static V Bias() { return hn::Set(D(), 0x1p52); }
  static V ToNumbers(hn::Vec<decltype(kCoordinates)> coordinates) {
    if constexpr (sizeof(T) == 4) {
      return hn::PromoteTo(D(), coordinates);
    } else {
      return hn::Sub(hn::Or(hn::BitCast(D(), coordinates), Bias()), Bias());
    }
  }
  static auto ToCoordinates(V numbers) {
    if constexpr (sizeof(T) == 4) {
      return hn::DemoteTo(kCoordinates, numbers);
    } else {
      return hn::BitCast(kCoordinates, hn::Xor(hn::Add(numbers, Bias()), Bias()));
    }
  }
  static V Join(V quotient, V dim, V remainder) { return hn::MulAdd(quotient, dim, remainder); }
  static V Remainder(V n, V quotient, V dim) { return hn::NegMulAdd(quotient, dim, n); }

  explicit Doubles(const Divisor& divisor = Divisor(1))
      : reciprocal(hn::Set(D(), 1 / static_cast<double>(divisor.value))) {}
  Doubles(const ColumnCycle::Divisors& divisors, int64_t at) : reciprocal(hn::LoadU(D(), divisors.reciprocals + at)) {}
  static V DimsOf(const ColumnCycle& cycle, int64_t at) { return hn::LoadU(D(), cycle.double_dims + at); }

  // Adding 0.5 keeps the quotient further from a whole number than two roundings of any kind can move it.
  V Divide(V n) const { return hn::Floor(hn::Mul(hn::Add(n, hn::Set(D(), 0.5)), reciprocal)); }

  V reciprocal;
};

// The vector loops need a group's rows end to end, so any others go through a buffer. This copies them to or from it,
// and prefetches the next block of `tensor`, which is the other side.
template <int kColumns, typename T, typename AnyRows>
HWY_NOINLINE void CopyRows(T* to, int64_t to_pitch, const T* from, int64_t from_pitch, int64_t rows, AnyRows tensor) {
#pragma GCC unroll 4
  for (int64_t row = 0; row < rows; ++row) {
    PrefetchLine(AddressOf(tensor.data) + (kBlockRows<T> + row) * sizeof(T) * tensor.pitch);
    std::memcpy(to + row * to_pitch, from + row * from_pitch, kColumns * sizeof(T));
  }
}

// In the loops below, A is an arithmetic: Words or Doubles.
template <int kColumns, typename A, typename T = typename A::Coordinate>
bool Flatten(const Shapes& shapes, int64_t axis, const Rows<const T>& in, int64_t rows, void* positions) {
  const auto dc = A::kCoordinates;
  const typename A::D d;
  using Lane = hn::TFromD<decltype(d)>;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  HWY_ALIGN T packed[kBlockRows<T> * kColumns];
  const bool packs = in.pitch != kColumns;
  if (packs) CopyRows<kColumns>(packed, kColumns, in.data, in.pitch, rows, in);
  const T* const data = packs ? packed : in.data;
  const int64_t ahead = packs ? 0 : in.prefetch_bytes;
  hn::Vec<decltype(dc)> lasts[kColumns];
  typename A::V dims[kColumns];
  for (int column = 0; column < kColumns; ++column) {
    const int64_t dim = shapes.from[axis + column];
    lasts[column] = hn::Set(dc, static_cast<T>(std::min<int64_t>(dim - 1, std::numeric_limits<T>::max())));
    dims[column] = hn::Set(d, static_cast<Lane>(dim));
  }
  auto* const flat = static_cast<Lane*>(positions);
  auto signs = hn::Zero(dc);  // negative in the lanes where a coordinate has been outside [0, last]
  for (int64_t row = 0; row < rows; row += kLanes) {
    const T* const at = data + row * kColumns;
    for (size_t byte = 0; byte < kLanes * kColumns * sizeof(T); byte += kCacheLine) {
      PrefetchLine(AddressOf(at) + ahead + byte);
    }
    hn::Vec<decltype(dc)> c[kColumns];
    if constexpr (kColumns == 1) c[0] = hn::LoadU(dc, at);
    if constexpr (kColumns == 2) hn::LoadInterleaved2(dc, at, c[0], c[1]);
    if constexpr (kColumns == 3) hn::LoadInterleaved3(dc, at, c[0], c[1], c[2]);
    if constexpr (kColumns == 4) hn::LoadInterleaved4(dc, at, c[0], c[1], c[2], c[3]);
    auto position = A::ToNumbers(c[0]);
    if (axis > 0) position = A::Join(hn::Load(d, flat + row), dims[0], position);
    for (int i = 1; i < kColumns; ++i) position = A::Join(position, dims[i], A::ToNumbers(c[i]));
    for (int i = 0; i < kColumns; ++i) signs = hn::Or(signs, hn::Or(c[i], hn::Sub(lasts[i], c[i])));
    hn::Store(position, d, flat + row);
  }
  return hn::AllFalse(dc, hn::Lt(signs, hn::Zero(dc)));
}

template <int kColumns, typename A, typename T = typename A::Coordinate>
bool Unflatten(const Shapes& shapes, int64_t axis, void* positions, int64_t rows, const Rows<T>& out) {
  const auto dc = A::kCoordinates;
  const typename A::D d;
  using Lane = hn::TFromD<decltype(d)>;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  HWY_ALIGN T packed[kBlockRows<T> * kColumns];
  const bool packs = out.pitch != kColumns;
  T* const data = packs ? packed : out.data;
  const int64_t ahead = packs ? 0 : out.prefetch_bytes;
  A divisors[kColumns];
  typename A::V dims[kColumns];
  for (int column = 0; column < kColumns; ++column) {
    const Divisor divisor = axis + column > 0 ? shapes.DivisorOf(axis + column) : Divisor(1);
    divisors[column] = A(divisor);
    dims[column] = hn::Set(d, static_cast<Lane>(divisor.value));
  }
  auto* const flat = static_cast<Lane*>(positions);
  for (int64_t row = 0; row < rows; row += kLanes) {
    T* const at = data + row * kColumns;
    for (size_t byte = 0; byte < kLanes * kColumns * sizeof(T); byte += kCacheLine) {
      PrefetchLine(AddressOf(at) + ahead + byte);
    }
    hn::Vec<decltype(dc)> c[kColumns];
    auto rest = hn::Load(d, flat + row);
    for (int i = kColumns - 1; i > 0; --i) {
      const auto quotient = divisors[i].Divide(rest);
      c[i] = A::ToCoordinates(A::Remainder(rest, quotient, dims[i]));
      rest = quotient;
    }
    if (axis > 0) {
      const auto quotient = divisors[0].Divide(rest);
      hn::Store(quotient, d, flat + row);
      rest = A::Remainder(rest, quotient, dims[0]);
    }
    c[0] = A::ToCoordinates(rest);
    if constexpr (kColumns == 1) hn::StoreU(c[0], dc, at);
    if constexpr (kColumns == 2) hn::StoreInterleaved2(c[0], c[1], dc, at);
    if constexpr (kColumns == 3) hn::StoreInterleaved3(c[0], c[1], c[2], dc, at);
    if constexpr (kColumns == 4) hn::StoreInterleaved4(c[0], c[1], c[2], c[3], dc, at);
  }
  if (packs) CopyRows<kColumns>(out.data, out.pitch, packed, kColumns, rows, out);
  return true;
}

// The row of each lane, counted from the first, of the vector that begins at this element.
template <typename D>
auto RowsOfLanes(D d, int64_t first, int64_t columns) {
  const hn::Rebind<int32_t, D> words;
  const auto reciprocal = hn::Set(words, static_cast<int32_t>(CeilDiv(1 << 16, columns)));
  const auto rows = hn::ShiftRight<16>(hn::Mul(hn::Iota(words, static_cast<int32_t>(first)), reciprocal));
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    return hn::IndicesFromVec(d, rows);
  } else {
    return hn::IndicesFromVec(d, hn::PromoteTo(hn::RebindToSigned<D>(), rows));
  }
}

template <typename A, typename T = typename A::Coordinate>
void UnflattenInCycle(const ColumnCycle& cycle, const void* positions, int64_t rows, const Rows<T>& out) {
  const typename A::D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto* const flat = static_cast<const hn::TFromD<decltype(d)>*>(positions);
  const int64_t columns = cycle.columns;
  const int64_t ahead = kBlockColumnBytes * columns;
  for (int64_t first = 0; first < columns * kLanes; first += kLanes) {
    const int64_t column = first % columns;
    const A inner(cycle.inner, column);
    const A outer(cycle.outer, column);
    const auto dims = A::DimsOf(cycle, column);
    const auto rows_of_lanes = RowsOfLanes(d, first, columns);
    T* const data = out.data + first;
    for (int64_t row = 0; row < rows; row += kLanes) {
      T* const at = data + row * columns;
      PrefetchLine(AddressOf(at) + ahead);
      const auto position = hn::TableLookupLanes(hn::Load(d, flat + row), rows_of_lanes);
      hn::StoreU(A::ToCoordinates(A::Remainder(inner.Divide(position), outer.Divide(position), dims)), A::kCoordinates,
                 at);
    }
  }
}

template <typename A>
constexpr Loops<typename A::Coordinate> kLoops = {{Flatten<1, A>, Flatten<2, A>, Flatten<3, A>, Flatten<4, A>},
                                                  {Unflatten<1, A>, Unflatten<2, A>, Unflatten<3, A>, Unflatten<4, A>},
                                                  UnflattenInCycle<A>};

template <typename T>
const Loops<T>& LoopsFor(int64_t size) {
  if constexpr (sizeof(T) == 4) {
    if (size <= INT32_MAX) return kLoops<Words>;
  }
  return kLoops<Doubles<T>>;
}

#endif

}  // namespace
}  // namespace aicpu::lib_impl::sparse_reshape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::sparse_reshape {

std::optional<Vectors> Vectors::Propose(const Problem& p, const Machine& machine, const Budget& budget) {
  constexpr int64_t kMaxSizeInDoubles = int64_t{1} << 49;
  if (machine.isa == Isa::kBaseline || p.dense_size == 0 || p.dense_size > kMaxSizeInDoubles) return std::nullopt;
  // The vector loops do not check that a new coordinate fits its dtype.
  for (int64_t axis = 0; axis < p.to.elements && p.out.dtype == DT_INT32; ++axis) {
    if (p.to.IndexAt(axis) - 1 > INT32_MAX) return std::nullopt;
  }
  double steps = 200;
  for (const Operand* tensor : {&p.in, &p.out}) {
    // Coordinates that lie side by side neither in rows nor in columns go through a buffer one at a time.
    const Rows<const char> rows(*tensor);
    steps += 0.05 * tensor->bytes + (rows.step != 1 && rows.pitch != 1 ? 1.1 * tensor->elements : 0);
  }
  return Vectors{PlanBlocks(p, steps, machine, budget)};
}

bool Vectors::Run(const Problem& p, const Workspace& /*workspace*/) const {
  Shapes shapes(p);
  std::optional<ColumnCycle> cycle;
  if (shapes.to_rank > kGroupColumns && shapes.to_rank <= ColumnCycle::kMostColumns && p.out.dense()) {
    shapes.cycle = &cycle.emplace(shapes);
  }
  return p.in.dtype == DT_INT32 ? ConvertInBlocks(p, shapes, AICPU_ACTIVE_FULL(LoopsFor<int32_t>)(p.dense_size), *this)
                                : ConvertInBlocks(p, shapes, AICPU_ACTIVE_FULL(LoopsFor<int64_t>)(p.dense_size), *this);
}

}  // namespace aicpu::lib_impl::sparse_reshape
#endif
