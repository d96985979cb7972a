#include "ops/indexed/loops/cell_loops.h"

#include "ops/indexed/loops/accumulator.h"

namespace aicpu::lib_impl::scatter {
namespace {

constexpr int kBatch = 8;  // a cache line of int64 indices

// Calls step(k) for each update, as long as that returns true, and prefetches as it goes.
template <bool kPrefetchCells, typename Cell, typename Offset, typename Step>
[[gnu::always_inline]] inline bool AllUpdates(const Cell* cells, const Offset* offsets, const Updates updates,
                                              const Step& step) {
  const auto prefetch = [updates](int64_t k) __attribute__((always_inline)) { updates.Prefetch(k); };
  if constexpr (kPrefetchCells) {
    return StepAndPrefetchStores<kBatch>(0, updates.count, cells, offsets, prefetch, step) >= updates.count;
  } else {
    return StepAndPrefetch<kBatch>(0, updates.count, prefetch, step) >= updates.count;
  }
}

template <typename Reducer, bool kPrefetchCells>
void Apply(void* cell_bytes, const int64_t* offsets, const Updates& updates) {
  auto* cells = static_cast<typename Reducer::Cell*>(cell_bytes);
  const auto* values = reinterpret_cast<const typename Reducer::Update*>(updates.values);
  AllUpdates<kPrefetchCells>(cells, offsets, updates, [=](int64_t k) {
    cells[offsets[k]] = Reducer::Apply(cells[offsets[k]], values[k]);
    return true;
  });
}

// There is one for each index dtype, as a pass that widened the indices would cost what this loop saves.
template <typename Reducer, typename Index, bool kPrefetchCells>
bool ApplyToColumn(void* cell_bytes, const void* index_bytes, IndexRange range, const Updates& given, int64_t pitch) {
  auto* cells = static_cast<typename Reducer::Cell*>(cell_bytes);
  const auto* indices = static_cast<const Index*>(index_bytes);
  // With the pitches that the loop knows anyway, it needs fewer registers.
  Updates updates = given;
  updates.later_indices.pitch = sizeof(Index);
  updates.later_values.pitch = pitch;
  const char* value = updates.values;
  return AllUpdates<kPrefetchCells>(cells, indices, updates, [=, &value](int64_t k) {
    int64_t row = indices[k];
    if (!range.Resolve(row)) return false;
    cells[row] = Reducer::Apply(cells[row], *reinterpret_cast<const typename Reducer::Update*>(value));
    value += pitch;
    return true;
  });
}

template <typename Reducer, bool kPrefetchCells>
constexpr CellLoops kLoops = {Apply<Reducer, kPrefetchCells>, ApplyToColumn<Reducer, int32_t, kPrefetchCells>,
                              ApplyToColumn<Reducer, int64_t, kPrefetchCells>};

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
