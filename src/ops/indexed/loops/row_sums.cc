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

enum Weighing { kUnweighted, kByRow, kByVector };

// Sums some columns of all the rows: so many vectors, of which the last ends with the last column. It may overlap the
// one before, as both then compute the same sums. They stay in registers while the target stays the same.
template <typename T, Weighing kWeighing, int kVectors>
void SumColumns(const Targets& cells, const Sources& updates, const Weights* weights, int64_t count, int64_t first,
                int64_t columns) {
  const hn::CappedTag<T, kSummedVector / sizeof(T)> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr bool kWeighted = kWeighing != kUnweighted;
  constexpr int64_t kBytes = kVectors * kLanes * sizeof(T);
  constexpr int64_t kAhead = std::min<int64_t>(kReadAhead / kBytes, kMostRowsAhead);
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

template <typename T, int... kFewer>
constexpr auto LoopsByWeighingAndVectors(std::integer_sequence<int, kFewer...> /*counts*/) {
  return std::array{std::array{SumColumns<T, kUnweighted, kFewer + 1>...},
                    std::array{SumColumns<T, kByRow, kFewer + 1>...},
                    std::array{SumColumns<T, kByVector, kFewer + 1>...}};
}

template <typename T>
void SumRuns(const Summands& rows, Weighing weighing) {
  constexpr int64_t kLanes = hn::MaxLanes(hn::CappedTag<T, kSummedVector / sizeof(T)>());
  static constexpr auto kLoops = LoopsByWeighingAndVectors<T>(std::make_integer_sequence<int, kMostSummedVectors>());
  ForEachPiece(rows.columns, kLanes, [&](ColumnPiece piece) {
    kLoops[weighing][piece.vectors - 1]({rows.cells.origin, rows.cells.indices}, rows.updates, rows.weights, rows.count,
                                        piece.first, piece.columns);
  });
}

// What a loop that adds rows one by one must look up. A short row takes only a few cycles, so each load counts.
enum Listing { kEvenlySpaced, kByOffsets, kByOffsetsWeighted };

// For lists whose target changes with most rows. The rows have so many vectors, or with 0 any number.
template <typename T, Listing kListing, int kVectors>
int64_t SumEach(const Summands& rows) {
  const hn::CappedTag<T, kSummedVector / sizeof(T)> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  constexpr bool kEven = kListing == kEvenlySpaced;
  // Copies, which no store can change.
  const PickedRows cells = rows.cells;
  const int64_t* const sources = rows.updates.offsets;
  const int64_t step = rows.update_step.value_or(0);
  const int64_t count = rows.count;
  T* const all_cells = reinterpret_cast<T*>(cells.origin);
  const T* const all_updates = reinterpret_cast<const T*>(rows.updates.origin);
  const Weights weights = kListing == kByOffsetsWeighted ? *rows.weights : Weights{};
  const int64_t last = kVectors == 1 ? 0 : rows.columns - kLanes;  // where the last vector starts
  const int64_t before_last = kVectors == 0 ? last : (kVectors - 1) * kLanes;
  const int64_t bytes = (last + kLanes) * sizeof(T);
  const int64_t most_ahead = std::min({CeilDiv(kReadAhead, bytes), kMostRowsAhead, count});

  const uintptr_t cells_of_zero = AddressOf(all_cells) - static_cast<uint64_t>(cells.first) * cells.pitch * sizeof(T);
  const auto address_of = [=](uint64_t index) { return cells_of_zero + index * (kEven ? cells.pitch : 1) * sizeof(T); };
  for (int64_t k = 0; k < most_ahead; ++k) {
    PrefetchFar(address_of(cells.indices[k]), std::min(bytes, kReadAhead));
    if (!kEven) PrefetchFar(AddressOf(all_updates + sources[k]), std::min(bytes, kReadAhead));
  }
  int64_t k = 0;
  for (int64_t ahead = most_ahead; k < count; ahead = 0) {
    for (const int64_t end = count - ahead; k < end; ++k) {
      int64_t target = cells.indices[k];
      if constexpr (kEven) {
        const uint64_t row = static_cast<uint64_t>(target) - cells.first;
        if (HWY_UNLIKELY(row > cells.last)) return k;
        target = static_cast<int64_t>(row) * cells.pitch;
      }
      T* const cell_row = all_cells + target;
      const T* const row = all_updates + (kEven ? k * step : sources[k]);
      const uintptr_t later_cells = address_of(cells.indices[k + ahead]);
      const uintptr_t later_updates =
          AddressOf(all_updates) + sizeof(T) * (kEven ? (k + most_ahead) * step : sources[k + ahead]);
      const T weight =
          kListing == kByOffsetsWeighted ? reinterpret_cast<const T*>(weights.origin)[weights.offsets[k]] : 1;
      const auto sum_at = [=](int64_t column) HWY_ATTR {
        auto update = hn::LoadU(d, row + column);
        if constexpr (kListing == kByOffsetsWeighted) update = hn::Mul(update, hn::Set(d, weight));
        return hn::Add(hn::LoadU(d, cell_row + column), update);
      };
      const auto prefetch = [=](int64_t column) __attribute__((always_inline)) {
        PrefetchLineFar(later_cells + column * sizeof(T));
        PrefetchLineFar(later_updates + column * sizeof(T));
      };
      PrefetchLineFar(later_cells + bytes - 1);
      if (!kEven) PrefetchLineFar(later_updates + bytes - 1);
      // The last vector may overlap the one before, so it is computed first.
      const auto last_sum = sum_at(last);
      int64_t column = 0;
      for (; column + kLanes < before_last; column += 2 * kLanes) {
        prefetch(column);
        hn::StoreU(sum_at(column), d, cell_row + column);
        hn::StoreU(sum_at(column + kLanes), d, cell_row + column + kLanes);
      }
      prefetch(column);
      if (column < before_last) hn::StoreU(sum_at(column), d, cell_row + column);
      hn::StoreU(last_sum, d, cell_row + last);
    }
  }
  return count;
}

template <typename T, Listing kListing>
int64_t SumEachOfAnyLength(const Summands& rows) {
  static constexpr SumLoop kLoops[] = {SumEach<T, kListing, 0>, SumEach<T, kListing, 1>, SumEach<T, kListing, 2>,
                                       SumEach<T, kListing, 3>, SumEach<T, kListing, 4>};
  const size_t vectors = CeilDiv(rows.columns, hn::MaxLanes(hn::CappedTag<T, kSummedVector / sizeof(T)>()));
  return kLoops[vectors < std::size(kLoops) ? vectors : 0](rows);
}

// Whether, by a few samples, most of a list's targets are the same as the one that comes `gap` later.
bool HasRuns(const int64_t* targets, int64_t count, int64_t gap) {
  const int64_t pairs = std::clamp<int64_t>(count - gap, 0, 16);
  const int64_t step = std::clamp<int64_t>((count - gap) / 16, 1, 7);
  int64_t equal = 0;
  for (int64_t k = 0; k < pairs * step; k += step) equal += targets[k] == targets[k + gap] ? 1 : 0;
  return 2 * equal > pairs;
}

template <typename T>
int64_t Sum(const Summands& rows) {
  const Weighing weighing = rows.weights == nullptr ? kUnweighted : rows.weights->step == 0 ? kByRow : kByVector;
  const bool even = rows.update_step && weighing == kUnweighted;
  // The loop for evenly spaced rows is so quick that short runs do not repay the mispredicted branch at their ends.
  const bool in_runs = weighing == kByVector || HasRuns(rows.cells.indices, rows.count, even ? 2 : 1);
  if (even && !in_runs) return SumEachOfAnyLength<T, kEvenlySpaced>(rows);
  if (!rows.cells.are_offsets()) return 0;
  if (in_runs) {
    SumRuns<T>(rows, weighing);
    return rows.count;
  }
  return weighing == kByRow ? SumEachOfAnyLength<T, kByOffsetsWeighted>(rows) : SumEachOfAnyLength<T, kByOffsets>(rows);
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
