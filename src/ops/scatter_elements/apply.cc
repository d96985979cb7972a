#include "ops/scatter_elements/loops.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int kBatch = 8;  // a cache line of the wider indices

template <bool kPrefetchCells, typename Cell, typename Offset, typename ReadAhead, typename Step>
[[gnu::always_inline]] inline int64_t Run(const Cell* cells, const Offset* offsets, int64_t count,
                                          const ReadAhead& prefetch, const Step& step) {
  if constexpr (kPrefetchCells) {
    return StepAndPrefetchStores<kBatch>(0, count, cells, offsets, prefetch, step);
  } else {
    return StepAndPrefetch<kBatch>(0, count, prefetch, step);
  }
}

template <typename Reducer, bool kPrefetchCells>
void Apply(void* cell_bytes, const int64_t* offsets, const void* update_bytes, int64_t count,
           const Upcoming& upcoming) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* updates = static_cast<const Cell*>(update_bytes);
  const auto apply = [=](int64_t k) {
    cells[offsets[k]] = Reducer::Apply(cells[offsets[k]], updates[k]);
    return true;
  };
  if (count < 2 * kBatch) {  // too few to repay the set-up
    for (int64_t k = 0; k < count; ++k) apply(k);
    return;
  }
  const auto prefetch = [upcoming](int64_t k) __attribute__((always_inline)) { upcoming.Prefetch(k); };
  Run<kPrefetchCells>(cells, offsets, count, prefetch, apply);
}

// One for each index dtype too, as a pass that widened the indices would cost what this saves.
template <typename Reducer, typename Index, bool kPrefetchCells>
int64_t TryApply(void* cell_bytes, const void* index_bytes, const void* update_bytes, int64_t update_pitch,
                 int64_t count, int64_t length, const Upcoming& upcoming) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* indices = static_cast<const Index*>(index_bytes);
  const auto* update = static_cast<const char*>(update_bytes);
  const auto try_apply = [=, &update](int64_t k) {
    const uint64_t index = int64_t{indices[k]};
    if (__builtin_expect(index >= static_cast<uint64_t>(length), 0)) return false;
    cells[index] = Reducer::Apply(cells[index], *reinterpret_cast<const Cell*>(update));
    update += update_pitch;
    return true;
  };
  const Upcoming side_by_side = {upcoming.indices, sizeof(Index), upcoming.updates, update_pitch};
  const auto prefetch = [side_by_side](int64_t k) __attribute__((always_inline)) { side_by_side.Prefetch(k); };
  return Run<kPrefetchCells>(cells, indices, count, prefetch, try_apply);
}

template <typename Reducer, bool kPrefetchCells>
constexpr Loops kLoops = {Apply<Reducer, kPrefetchCells>, TryApply<Reducer, int32_t, kPrefetchCells>,
                          TryApply<Reducer, int64_t, kPrefetchCells>, &Reducer::kIdentity};

}  // namespace

const Loops& LoopsFor(DataType dtype, Reduction reduction, bool prefetch_cells) {
  if (prefetch_cells) return *VisitAssign(dtype, [](auto assign) { return &kLoops<decltype(assign), true>; });
  return *VisitReducer(dtype, reduction, [](auto reducer) { return &kLoops<decltype(reducer), false>; });
}

}  // namespace aicpu::lib_impl::scatter_elements
