#include "ops/indexed/loops/cell_loops.h"

#include "ops/indexed/loops/accumulator.h"

namespace aicpu::lib_impl::scatter {
namespace {

constexpr int kBatch = 4;  // more offsets would not stay in registers

// Reduces a few updates into their cells, once resolve(offset) has accepted each offset and perhaps
// changed it. All the offsets are loaded first, so that none of them waits behind the store to a cell.
template <typename Reducer, int kCount, typename Offset, typename Resolve>
[[gnu::always_inline]] inline bool ApplyBatch(typename Reducer::Cell* cells, const Offset* offsets,
                                              const typename Reducer::Update* values, const Resolve& resolve) {
  int64_t batch[kCount];
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) {
    batch[i] = offsets[i];
    if (!resolve(batch[i])) return false;
  }
#pragma GCC unroll 4
  for (int i = 0; i < kCount; ++i) cells[batch[i]] = Reducer::Apply(cells[batch[i]], values[i]);
  return true;
}

template <typename Reducer, bool kPrefetchCells, typename Offset, typename Resolve>
[[gnu::always_inline]] inline bool ApplyAll(void* cell_bytes, const Offset* offsets, const Updates& updates,
                                            const Resolve& resolve) {
  constexpr int kGroup = 16;           // so many updates share the cost of their prefetches
  constexpr int64_t kCellsAhead = 32;  // about as many misses as a core can have open
  auto* cells = static_cast<typename Reducer::Cell*>(cell_bytes);
  const auto* values = reinterpret_cast<const typename Reducer::Update*>(updates.values);
  const int64_t count = updates.count;
  const auto prefetch_cell = [=](int64_t k) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(cells) + static_cast<uint64_t>(offsets[k]) * sizeof(*cells));
  };
  for (int64_t k = 0; kPrefetchCells && k < std::min(kCellsAhead, count); ++k) prefetch_cell(k);

  int64_t k = 0;
  for (; k + kGroup <= count; k += kGroup) {
    updates.Prefetch(k);
    updates.Prefetch(k + kGroup / 2);  // a cache line holds only eight int64 indices
    updates.later_cells.Prefetch(k, kGroup);
    const bool prefetches_cells = kPrefetchCells && k + kGroup + kCellsAhead <= count;
#pragma GCC unroll 4
    for (int64_t at = k; at < k + kGroup; at += kBatch) {
      for (int i = 0; prefetches_cells && i < kBatch; ++i) prefetch_cell(at + kCellsAhead + i);
      if (!ApplyBatch<Reducer, kBatch>(cells, offsets + at, values + at, resolve)) return false;
    }
  }
  if (k < count) updates.Prefetch(k);
#pragma GCC unroll 1
  for (; k < count; ++k) {
    if (!ApplyBatch<Reducer, 1>(cells, offsets + k, values + k, resolve)) return false;
  }
  return true;
}

template <typename Reducer, bool kPrefetchCells>
void Apply(void* cells, const int64_t* offsets, const Updates& updates) {
  const auto is_decoded = [](int64_t /*offset*/) { return true; };
  ApplyAll<Reducer, kPrefetchCells>(cells, offsets, updates, is_decoded);
}

// There is one for each index dtype, as a pass that widened the indices would cost what this loop saves.
template <typename Reducer, typename Index, bool kPrefetchCells>
bool ApplyToColumn(void* cells, const void* indices, IndexRange range, const Updates& updates) {
  const auto resolve = [range](int64_t& index) { return range.Resolve(index); };
  return ApplyAll<Reducer, kPrefetchCells>(cells, static_cast<const Index*>(indices), updates, resolve);
}

template <typename Reducer, typename Index>
bool ApplyToShortColumns(void* cell_bytes, const void* index_bytes, IndexRange range, const Updates& updates,
                         int64_t rows, int64_t step) {
  const auto* indices = static_cast<const Index*>(index_bytes);
  const auto* values = reinterpret_cast<const typename Reducer::Update*>(updates.values);
  const auto resolve = [range](int64_t& index) { return range.Resolve(index); };
  // Most blocks are dense, and with their pitches as constants the loop has registers enough.
  const Upcoming later_indices = {updates.later_indices.address, sizeof(Index)};
  const Upcoming later_values = {updates.later_values.address, sizeof(*values)};
  const int64_t count = updates.count;
  for (int64_t k = 0, column = 0; k < count; column += step) {
    auto* const cells = static_cast<typename Reducer::Cell*>(cell_bytes) + column;
    const int64_t end = k + rows;
    if (updates.later_cells.pitch > 0) updates.later_cells.Prefetch(k, rows);
#pragma GCC unroll 1
    for (; k + kBatch <= end; k += kBatch) {
      later_indices.Prefetch(k);
      later_values.Prefetch(k);
      if (!ApplyBatch<Reducer, kBatch>(cells, indices + k, values + k, resolve)) return false;
    }
#pragma GCC unroll 1
    for (; k < end; ++k) {
      if (!ApplyBatch<Reducer, 1>(cells, indices + k, values + k, resolve)) return false;
    }
  }
  return true;
}

template <typename Reducer, typename Index, bool kPrefetchCells>
constexpr ColumnLoops kColumnLoops = {ApplyToColumn<Reducer, Index, kPrefetchCells>,
                                      ApplyToShortColumns<Reducer, Index>};

template <typename Reducer, bool kPrefetchCells>
constexpr CellLoops kLoops = {Apply<Reducer, kPrefetchCells>, kColumnLoops<Reducer, int32_t, kPrefetchCells>,
                              kColumnLoops<Reducer, int64_t, kPrefetchCells>};

}  // namespace

const CellLoops& CellLoopsFor(DataType dtype, Reduction reduction, bool prefetch_cells) {
  if (prefetch_cells && reduction == Reduction::kNone) {
    return *VisitAssign(InfoOf(dtype).width, [](auto assign) { return &kLoops<decltype(assign), true>; });
  }
  return *VisitAccumulator(dtype, reduction,
                           [](auto type) { return &kLoops<typename decltype(type)::Reducer, false>; });
}

void FillCells(void* cells, int64_t cell_bytes, const int64_t* offsets, int64_t count, const void* value) {
  VisitAssign(cell_bytes, [=](auto assign) {
    using Cell = typename decltype(assign)::Cell;
    const Cell filler = *static_cast<const Cell*>(value);
    for (int64_t k = 0; k < count; ++k) static_cast<Cell*>(cells)[offsets[k]] = filler;
  });
}

}  // namespace aicpu::lib_impl::scatter
