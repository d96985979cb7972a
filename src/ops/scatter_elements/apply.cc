#include "ops/scatter_elements/loops.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int kBatch = 8;  // a cache line of the wider indices

template <bool kFetchCells, typename Cell, typename Offset, typename Fetch, typename Step>
[[gnu::always_inline]] inline int64_t Run(const Cell* cells, const Offset* offsets, int64_t count, const Fetch& fetch,
                                          const Step& step) {
  if constexpr (kFetchCells) {
    return StepAndFetchStores<kBatch>(0, count, cells, offsets, fetch, step);
  } else {
    return StepAndFetch<kBatch>(0, count, fetch, step);
  }
}

template <typename Reducer, bool kFetchCells>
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
  const auto fetch = [upcoming](int64_t k) __attribute__((always_inline)) { upcoming.Fetch(k); };
  Run<kFetchCells>(cells, offsets, count, fetch, apply);
}

// One for each index dtype too, as a pass that widened the indices would cost what this saves.
template <typename Reducer, typename Index, bool kFetchCells>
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
  const auto fetch = [side_by_side](int64_t k) __attribute__((always_inline)) { side_by_side.Fetch(k); };
  return Run<kFetchCells>(cells, indices, count, fetch, try_apply);
}

template <typename Reducer, bool kFetchCells>
constexpr Loops kLoops = {Apply<Reducer, kFetchCells>, TryApply<Reducer, int32_t, kFetchCells>,
                          TryApply<Reducer, int64_t, kFetchCells>, &Reducer::kIdentity};

}  // namespace

const Loops& LoopsFor(DataType dtype, Reduction reduction, bool fetch_cells) {
  if (fetch_cells) return *VisitAssign(dtype, [](auto assign) { return &kLoops<decltype(assign), true>; });
  return *VisitReducer(dtype, reduction, [](auto reducer) { return &kLoops<decltype(reducer), false>; });
}

}  // namespace aicpu::lib_impl::scatter_elements
