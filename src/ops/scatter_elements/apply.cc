#include "ops/scatter_elements/loops.h"
#include "simd/prefetch.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int kBatch = 8;  // a cache line of the wider indices

template <typename Reducer>
void Apply(void* cell_bytes, const int64_t* offsets, const void* update_bytes, int64_t count,
           const Upcoming& upcoming) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* updates = static_cast<const Cell*>(update_bytes);
  const auto apply = [=](int64_t k) {
    cells[offsets[k]] = Reducer::Apply(cells[offsets[k]], updates[k]);
    return true;
  };
  const auto fetch = [upcoming](int64_t k) __attribute__((always_inline)) { upcoming.Fetch(k); };
  StepAndFetch<kBatch>(0, count, fetch, apply);
}

// One for each index dtype too, as a pass that widened the indices would cost what this saves.
template <typename Reducer, typename Index>
int64_t TryApply(void* cell_bytes, const void* index_bytes, const void* update_bytes, int64_t count, int64_t length) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* indices = static_cast<const Index*>(index_bytes);
  const auto* updates = static_cast<const Cell*>(update_bytes);
  const auto try_apply = [=](int64_t k) {
    const uint64_t index = int64_t{indices[k]};
    if (__builtin_expect(index >= static_cast<uint64_t>(length), 0)) return false;
    cells[index] = Reducer::Apply(cells[index], updates[k]);
    return true;
  };
  const auto fetch = [=](int64_t k) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(indices + k) + kUpdatesAhead * sizeof(Index));
    PrefetchLine(AddressOf(updates + k) + kUpdatesAhead * sizeof(Cell));
  };
  return StepAndFetch<kBatch>(0, count, fetch, try_apply);
}

}  // namespace

TryApplyLoop TryApplyLoopFor(DataType index_dtype, DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [index_dtype](auto reducer) -> TryApplyLoop {
    using Reducer = decltype(reducer);
    return index_dtype == DT_INT32 ? TryApply<Reducer, int32_t> : TryApply<Reducer, int64_t>;
  });
}

ApplyLoop ApplyLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) -> ApplyLoop { return Apply<decltype(reducer)>; });
}

}  // namespace aicpu::lib_impl::scatter_elements
