#include "ops/indexed/loops/weights.h"

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/weights.cc"
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using lib_impl::HWY_NAMESPACE::VisitHalfFormat;

// Each of these two multiplies a piece of a row, whose length is a constant, by a weight for each element or for all.
template <typename T>
struct Numbers {
  using Element = T;

  template <int kCount, bool kOneWeight>
  static HWY_INLINE void Weigh(const T* HWY_RESTRICT row, const T* HWY_RESTRICT weights, T* HWY_RESTRICT products) {
    for (int i = 0; i < kCount; ++i) products[i] = Multiply<T>::Apply(row[i], weights[kOneWeight ? 0 : i]);
  }
};

template <typename Format>
struct Halves {
  using Element = uint16_t;

  template <int kCount, bool kOneWeight>
  static HWY_INLINE void Weigh(const Element* row, const Element* weights, Element* products) {
    const hn::CappedTag<uint32_t, kCount> bits;
    const hn::Rebind<Element, decltype(bits)> halves;
    const hn::Rebind<float, decltype(bits)> floats;
    for (size_t i = 0; i < kCount; i += hn::Lanes(bits)) {
      const auto weight = kOneWeight ? hn::Set(halves, *weights) : hn::LoadU(halves, weights + i);
      const auto product = hn::Mul(hn::BitCast(floats, Format::Widen(bits, hn::LoadU(halves, row + i))),
                                   hn::BitCast(floats, Format::Widen(bits, weight)));
      hn::StoreU(Format::Narrow(bits, hn::BitCast(bits, product)), halves, products + i);
    }
  }
};

template <typename Kind, bool kOneWeight, typename T>
HWY_INLINE void WeighDenseRow(const T* row, const T* weights, int64_t columns, uintptr_t later, T* products) {
  constexpr int kVector = 32 / sizeof(T);
  int64_t i = 0;
  for (; i + kVector <= columns; i += kVector) {
    PrefetchLine(later + i * sizeof(T));
    Kind::template Weigh<kVector, kOneWeight>(row + i, weights + (kOneWeight ? 0 : i), products + i);
  }
  PrefetchLine(later + columns * sizeof(T) - 1);
  // The rest is one more vector, which overlaps the one before, if the row has that many elements.
  if (i < columns && i > 0) {
    i = columns - kVector;
    return Kind::template Weigh<kVector, kOneWeight>(row + i, weights + (kOneWeight ? 0 : i), products + i);
  }
  for (; i < columns; ++i) Kind::template Weigh<1, true>(row + i, weights + (kOneWeight ? 0 : i), products + i);
}

template <typename Kind>
void Weigh(const Sources& given_updates, const Weights& given_weights, int64_t count, int64_t known, int64_t columns,
           void* product_bytes) {
  using T = typename Kind::Element;
  // Copies, which no store can change.
  const Sources updates = given_updates;
  const Weights weights = given_weights;
  const auto row_of = [](const Sources& rows, int64_t k) {
    return reinterpret_cast<const T*>(rows.origin) + rows.offsets[k];
  };
  const int64_t ahead = std::clamp<int64_t>(kReadAhead / (columns * sizeof(T)), 1, kMostRowsAhead);
  const int64_t first_weight = weights.OffsetOf(0);
  // Columns that share a weight go together, unless each has its own.
  const bool one_each = weights.run == 1 && weights.step != 0;
  const int64_t first_run = one_each || weights.step == 0 ? columns : weights.run - weights.first_column % weights.run;
  auto* products = static_cast<T*>(product_bytes);
  for (int64_t k = 0; k < count; ++k, products += columns) {
    const T* const row = row_of(updates, k);
    const T* weight = row_of(weights, k) + first_weight;
    const uintptr_t later = AddressOf(row_of(updates, std::min(k + ahead, known - 1)));
    for (int64_t begin = 0, end = first_run; begin < columns; begin = end, end += weights.run, weight += weights.step) {
      const int64_t size = std::min(end, columns) - begin;
      if (updates.step == 1 && !one_each) {
        WeighDenseRow<Kind, true>(row + begin, weight, size, later + begin * sizeof(T), products + begin);
      } else if (updates.step == 1 && weights.step == 1) {
        WeighDenseRow<Kind, false>(row, weight, size, later, products);
      } else {
        for (int64_t i = begin; i < begin + size; ++i) {
          Kind::template Weigh<1, true>(row + i * updates.step, weight + (one_each ? i * weights.step : 0),
                                        products + i);
        }
      }
    }
  }
}

WeighLoop WeighLoopFor(DataType dtype) {
  if (kHalfTypes.Has(dtype))
    return VisitHalfFormat(dtype, [](auto format) { return &Weigh<Halves<decltype(format)>>; });
  return VisitNumber(dtype, [](auto number) {
    if constexpr (std::is_integral_v<decltype(number)>) {
      return &Weigh<Numbers<std::make_unsigned_t<decltype(number)>>>;  // so that products wrap
    } else {
      return &Weigh<Numbers<decltype(number)>>;
    }
  });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

WeighLoop WeighLoopFor(DataType dtype) { return AICPU_ACTIVE(WeighLoopFor)(dtype); }

}  // namespace aicpu::lib_impl::scatter
#endif
