#include "ops/indexed/loops/half_sums.h"

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/half_sums.cc"
#include "simd/for_each_isa.h"
#include "simd/half_formats.h"

#if AICPU_FULL_SIMD
HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using lib_impl::HWY_NAMESPACE::Bfloat16;
using lib_impl::HWY_NAMESPACE::Float16;
using lib_impl::HWY_NAMESPACE::Halves;
using lib_impl::HWY_NAMESPACE::RoundOff;
using lib_impl::HWY_NAMESPACE::VisitHalfFormat;

// Float16 without its care for signalling NaNs, which the addition makes quiet anyway.
struct QuietFloat16 {
  template <class D>
  static hn::Vec<D> Widen(D d, hn::Vec<Halves<D>> halves) {
    return hn::BitCast(d, hn::PromoteTo(hn::Rebind<float, D>(), hn::BitCast(hn::Rebind<hwy::float16_t, D>(), halves)));
  }

  template <class D>
  static hn::Vec<Halves<D>> Narrow(D /*d*/, hn::Vec<D> bits) {
    const auto floats = hn::BitCast(hn::Rebind<float, D>(), bits);
    return hn::BitCast(Halves<D>(), hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), floats));
  }
};

// Converts a piece of a row to so many vectors of float32, and back. D has uint32_t lanes.
template <typename Format, int kVectors, class D, bool kInPairs = std::is_same_v<Format, Bfloat16>&& kVectors % 2 == 0>
struct Piece {
  static HWY_INLINE hn::Vec<D> Load(const uint16_t* halves, int vector) {
    return Format::Widen(D(), hn::LoadU(Halves<D>(), halves + vector * hn::MaxLanes(D())));
  }
  static HWY_INLINE void Store(const hn::Vec<D>* floats, uint16_t* halves) {
    HWY_UNROLL(8)
    for (int i = 0; i < kVectors; ++i)
      hn::StoreU(Format::Narrow(D(), floats[i]), Halves<D>(), halves + i * hn::MaxLanes(D()));
  }
};

// A bfloat16 is the top of a float32. So if one vector takes the even halves and the next the odd ones, none changes
// lane.
template <int kVectors, class D>
struct Piece<Bfloat16, kVectors, D, true> {
  using Pairs = hn::Repartition<uint16_t, D>;

  static HWY_INLINE hn::Vec<D> Load(const uint16_t* halves, int vector) {
    const auto pairs = hn::BitCast(D(), hn::LoadU(Pairs(), halves + vector / 2 * hn::MaxLanes(Pairs())));
    return vector % 2 == 0 ? hn::ShiftLeft<16>(pairs) : hn::And(pairs, hn::Set(D(), 0xFFFF0000));
  }
  static HWY_INLINE void Store(const hn::Vec<D>* floats, uint16_t* halves) {
    HWY_UNROLL(4)
    for (int i = 0; i < kVectors; i += 2) {
      const auto pairs = hn::Or(RoundOff<16>(D(), floats[i]), hn::ShiftLeft<16>(RoundOff<16>(D(), floats[i + 1])));
      hn::StoreU(hn::BitCast(Pairs(), pairs), Pairs(), halves + i * hn::MaxLanes(D()));
    }
  }
};

// The updates of one row, and the rows that are prefetched meanwhile.
struct Run {
  uint16_t* cells;
  const uint16_t* updates;
  const int64_t* sources;
  int64_t count;
  const int64_t* later_sources;
  uintptr_t later_cells;
};

// Sums pieces of so many vectors from `column` on, while they fit. Returns the column after the last.
template <typename Format, int kVectors, class D>
HWY_INLINE int64_t SumPieces(D d, const Run& run, int64_t column, int64_t columns) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  using Converter = Piece<Format, kVectors, D>;
  const hn::Rebind<float, D> floats;
  for (; column + kVectors * kLanes <= columns; column += kVectors * kLanes) {
    PrefetchLine(run.later_cells + column * sizeof(uint16_t));
    hn::Vec<D> sums[kVectors];
    HWY_UNROLL(8)
    for (int i = 0; i < kVectors; ++i) sums[i] = Converter::Load(run.cells + column, i);
    int64_t k = 0;
    do {
      PrefetchLine(AddressOf(run.updates + run.later_sources[k] + column));
      const uint16_t* const piece = run.updates + run.sources[k] + column;
      HWY_UNROLL(8)
      for (int i = 0; i < kVectors; ++i)
        sums[i] = hn::BitCast(d, hn::Add(hn::BitCast(floats, sums[i]), hn::BitCast(floats, Converter::Load(piece, i))));
    } while (++k < run.count);
    Converter::Store(sums, run.cells + column);
  }
  return column;
}

template <typename Format>
void Sum(const Targets& cells, const Sources& updates, int64_t count, int64_t columns) {
  const hn::CappedTag<uint32_t, 8> d;
  constexpr int kVectorsInLine = kCacheLine / sizeof(uint16_t) / hn::MaxLanes(d);
  auto* const all_cells = reinterpret_cast<uint16_t*>(cells.origin);
  const auto* const all_updates = reinterpret_cast<const uint16_t*>(updates.origin);
  const int64_t* const targets = cells.offsets;
  const int64_t bytes = columns * int64_t{sizeof(uint16_t)};
  const int64_t most_ahead = std::min(CeilDiv(kReadAhead, bytes), kMostRowsAhead);
  for (int64_t first = 0, end = 0; first < count; first = end) {
    while (end < count && targets[end] == targets[first]) ++end;
    const int64_t ahead = std::min(std::max(most_ahead, end - first), count - end);
    const Run run{all_cells + targets[first],      all_updates,
                  updates.offsets + first,         end - first,
                  updates.offsets + first + ahead, AddressOf(all_cells + targets[first + ahead])};
    PrefetchLine(run.later_cells + bytes - 1);
    PrefetchLine(AddressOf(all_updates + run.later_sources[0]) + bytes - 1);
    int64_t column = SumPieces<Format, kVectorsInLine>(d, run, 0, columns);
    column = SumPieces<Format, 1>(d, run, column, columns);
    SumPieces<Format, 1>(hn::CappedTag<uint32_t, 1>(), run, column, columns);
  }
}

RowLoop HalfSumLoopFor(DataType half) {
  return VisitHalfFormat(half, [](auto format) {
    return &Sum<std::conditional_t<std::is_same_v<decltype(format), Float16>, QuietFloat16, decltype(format)>>;
  });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

RowLoop HalfSumLoopFor(DataType half) {
  return ActiveIsa() == Isa::kBaseline ? nullptr : AICPU_ACTIVE_FULL(HalfSumLoopFor)(half);
}

}  // namespace aicpu::lib_impl::scatter
#endif
