#include "ops/indexed/loops/segment_sums.h"

#include <algorithm>
#include <array>
#include <utility>

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/segment_sums.cc"
#include "simd/for_each_isa.h"

#if AICPU_FULL_SIMD
HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Makes some columns of the rows: so many vectors, of which the last ends with the last column. It may overlap the one
// before, as both then compute the same sums.
template <typename T, bool kWeighted, int kVectors>
bool SumColumns(const Segments& all, const SegmentRange& range, ColumnPiece piece) {
  const hn::CappedTag<T, kSummedVector / sizeof(T)> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr int64_t kBytes = kVectors * kLanes * sizeof(T);
  constexpr int64_t kAhead = 16;
  const int64_t last = kVectors == 1 ? 0 : piece.columns - kLanes;
  const auto column_of = [last](int vector) { return vector + 1 < kVectors ? vector * kLanes : last; };
  T one_old_value[kVectors * kLanes];
  const T* old_values = reinterpret_cast<const T*>(all.old_values.origin);
  if (all.one_old_value) std::fill_n(one_old_value, kVectors * kLanes, *old_values);
  old_values = all.one_old_value ? one_old_value : old_values + piece.first;

  // Only what each edge needs is copied, as there are no registers for more.
  const T* const source = reinterpret_cast<const T*>(all.source.origin) + piece.first;
  const int64_t source_step = all.source.step;
  const uint64_t source_rows = all.source_range.length;
  const int64_t* const targets = all.targets + range.end_edge;
  const int64_t* const sources = all.sources + range.end_edge;
  const int64_t* const later_sources = sources + std::min(kAhead, all.edges - range.end_edge);
  const T* const weights = kWeighted ? static_cast<const T*>(all.weights) + range.end_edge : nullptr;
  int64_t edge = range.first_edge - range.end_edge;  // counts up to 0

  for (int64_t row = range.first_row; row < range.end_row; ++row) {
    const T* const old_row = old_values + row * all.old_values.step;
    hn::Vec<decltype(d)> sums[kVectors];
    HWY_UNROLL(16)
    for (int i = 0; i < kVectors; ++i) sums[i] = hn::LoadU(d, old_row + column_of(i));
    if (HWY_LIKELY(edge != 0 && targets[edge] == row)) {
      if (!all.include_self) {
        HWY_UNROLL(16)
        for (int i = 0; i < kVectors; ++i) sums[i] = hn::Zero(d);
      }
      do {
        int64_t source_row = sources[edge];
        if (HWY_UNLIKELY(static_cast<uint64_t>(source_row) >= source_rows) && !all.source_range.Resolve(source_row))
          return false;
        const uintptr_t later =
            AddressOf(source) + static_cast<uint64_t>(later_sources[edge]) * source_step * sizeof(T);
        for (int64_t byte = 0; byte < kBytes; byte += kCacheLine) PrefetchLine(later + byte);
        PrefetchLine(later + (last + kLanes) * sizeof(T) - 1);
        const T* const updates = source + source_row * source_step;
        const auto weight = hn::Set(d, kWeighted ? weights[edge] : 1);
        HWY_UNROLL(16)
        for (int i = 0; i < kVectors; ++i) {
          const auto update = hn::LoadU(d, updates + column_of(i));
          sums[i] = hn::Add(sums[i], kWeighted ? hn::Mul(update, weight) : update);
        }
      } while (HWY_LIKELY(++edge != 0 && targets[edge] == row));
    }
    T* const y_row = reinterpret_cast<T*>(all.y.origin) + row * all.y.step + piece.first;
    HWY_UNROLL(16)
    for (int i = 0; i < kVectors; ++i) hn::StoreU(sums[i], d, y_row + column_of(i));
  }
  return edge == 0;
}

template <typename T, int... kFewer>
constexpr auto LoopsByWeighingAndVectors(std::integer_sequence<int, kFewer...> /*counts*/) {
  return std::array{std::array{SumColumns<T, false, kFewer + 1>...}, std::array{SumColumns<T, true, kFewer + 1>...}};
}

template <typename T>
bool Sum(const Segments& all, const SegmentRange& range) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::CappedTag<T, kSummedVector / sizeof(T)>());
  static constexpr auto kLoops = LoopsByWeighingAndVectors<T>(std::make_integer_sequence<int, kMostSummedVectors>());
  bool done = true;
  ForEachPiece(all.columns, kLanes, [&](ColumnPiece piece) {
    done = done && kLoops[all.weights != nullptr ? 1 : 0][piece.vectors - 1](all, range, piece);
  });
  return done;
}

SegmentLoop SegmentLoopFor(DataType dtype) {
  return dtype == DT_FLOAT ? Sum<float> : dtype == DT_DOUBLE ? Sum<double> : nullptr;
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

SegmentLoop SegmentLoopFor(DataType dtype) {
  return ActiveIsa() == Isa::kBaseline ? nullptr : AICPU_ACTIVE_FULL(SegmentLoopFor)(dtype);
}

}  // namespace aicpu::lib_impl::scatter
#endif
