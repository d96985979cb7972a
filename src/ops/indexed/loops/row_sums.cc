#include "ops/indexed/loops/row_sums.h"

#include <array>
#include <utility>

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/row_sums.cc"
#include "simd/for_each_isa.h"

#if AICPU_FULL_SIMD
HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kMostVectors = 13;  // which leaves x86 three registers to work in

enum Weighing { kUnweighted, kByRow, kByVector };

// Sums some columns of all the rows: so many vectors, of which the last ends with the last column. It may overlap the
// one before, as both then compute the same sums.
template <typename T, Weighing kWeighing, int kVectors>
void SumColumns(const Targets& cells, const Sources& updates, const Weights* weights, int64_t count, int64_t first,
                int64_t columns) {
  const hn::CappedTag<T, kSummedVector / sizeof(T)> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr bool kWeighted = kWeighing != kUnweighted;
  constexpr int64_t kBytes = kVectors * kLanes * sizeof(T);
  constexpr int64_t kAhead = std::min<int64_t>(kReadAhead / kBytes, 24);
  const auto column_of = [last = columns - kLanes](int vector) {
    return vector + 1 < kVectors ? vector * kLanes : last;
  };
  const auto prefetch = [=](const T* row) __attribute__((always_inline)) {
    for (int64_t byte = 0; byte < kBytes; byte += kCacheLine) PrefetchLineFar(AddressOf(row) + byte);
    PrefetchLineFar(AddressOf(row + columns) - 1);
  };
  T* const all_cells = reinterpret_cast<T*>(cells.origin) + first;
  const T* const all_updates = reinterpret_cast<const T*>(updates.origin) + first;
  const int64_t* const targets = cells.offsets;
  const int64_t* const sources = updates.offsets;
  const Weights factors = kWeighted ? *weights : Weights{};
  int64_t weight_of[kVectors];
  for (int i = 0; i < kVectors; ++i) weight_of[i] = factors.OffsetOf(first + column_of(i));

  for (int64_t k = 0; k < std::min(kAhead, count); ++k) {
    prefetch(all_cells + targets[k]);
    prefetch(all_updates + sources[k]);
  }
  for (int64_t k = 0; k < count;) {
    const int64_t target = targets[k];
    prefetch(all_cells + targets[std::min(k + kAhead, count - 1)]);
    hn::Vec<decltype(d)> sums[kVectors];
    HWY_UNROLL(16)
    for (int i = 0; i < kVectors; ++i) sums[i] = hn::LoadU(d, all_cells + target + column_of(i));
    do {
      prefetch(all_updates + sources[std::min(k + kAhead, count - 1)]);
      const T* const row = all_updates + sources[k];
      const T* const row_weights =
          kWeighted ? reinterpret_cast<const T*>(factors.origin) + factors.offsets[k] : nullptr;
      HWY_UNROLL(16)
      for (int i = 0; i < kVectors; ++i) {
        auto update = hn::LoadU(d, row + column_of(i));
        if constexpr (kWeighted)
          update = hn::Mul(update, hn::Set(d, row_weights[kWeighing == kByRow ? 0 : weight_of[i]]));
        sums[i] = hn::Add(sums[i], update);
      }
    } while (++k < count && targets[k] == target);
    HWY_UNROLL(16)
    for (int i = 0; i < kVectors; ++i) hn::StoreU(sums[i], d, all_cells + target + column_of(i));
  }
}

template <typename T, Weighing kWeighing, int... kFewer>
constexpr auto LoopsByVectors(std::integer_sequence<int, kFewer...> /*counts*/) {
  return std::array{SumColumns<T, kWeighing, kFewer + 1>...};
}

// Cuts the rows into the fewest equal pieces that the registers hold.
template <typename T>
void Sum(const Targets& cells, const Sources& updates, const Weights* weights, int64_t count, int64_t columns) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::CappedTag<T, kSummedVector / sizeof(T)>());
  constexpr auto kCounts = std::make_integer_sequence<int, kMostVectors>();
  static constexpr std::array kLoops = {LoopsByVectors<T, kUnweighted>(kCounts), LoopsByVectors<T, kByRow>(kCounts),
                                        LoopsByVectors<T, kByVector>(kCounts)};
  const Weighing weighing = weights == nullptr ? kUnweighted : weights->step == 0 ? kByRow : kByVector;
  for (int64_t first = 0, pieces = CeilDiv(columns, kMostVectors * kLanes); pieces > 0; --pieces) {
    const int64_t vectors = CeilDiv(CeilDiv(columns - first, kLanes), pieces);
    const int64_t taken = std::min(vectors * kLanes, columns - first);
    kLoops[weighing][vectors - 1](cells, updates, weights, count, first, taken);
    first += taken;
  }
}

SumLoop SumLoopFor(DataType dtype) {
  return dtype == DT_FLOAT ? Sum<float> : dtype == DT_DOUBLE ? Sum<double> : nullptr;
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

SumLoop SumLoopFor(DataType dtype) {
  return ActiveIsa() == Isa::kBaseline ? nullptr : AICPU_ACTIVE_FULL(SumLoopFor)(dtype);
}

}  // namespace aicpu::lib_impl::scatter
#endif
