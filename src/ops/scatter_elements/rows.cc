#include <cstring>

#include "ops/scatter_elements/loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scatter_elements/rows.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE {
namespace {

// The compiler vectorizes this for each instruction set, from the reducers that every other loop uses.
template <typename Reducer, typename Cell = typename Reducer::Cell>
HWY_INLINE void Combine(Cell* HWY_RESTRICT cells, const Cell* HWY_RESTRICT updates, int64_t columns) {
  if constexpr (std::is_same_v<Reducer, Assign<sizeof(Cell)>>) {
    std::memcpy(cells, updates, columns * sizeof(Cell));
  } else {
    for (int64_t i = 0; i < columns; ++i) cells[i] = Reducer::Apply(cells[i], updates[i]);
  }
}

template <typename Reducer>
void CombineRows(void* cells, const int64_t* targets, const void* updates, const int64_t* sources, int64_t count,
                 int64_t columns) {
  using Cell = typename Reducer::Cell;
  const auto combine = [=](int64_t k) HWY_ATTR {
    Combine<Reducer>(static_cast<Cell*>(cells) + targets[k], static_cast<const Cell*>(updates) + sources[k], columns);
  };
  if (count == 1) return combine(0);
  const RowFetcher later_cells{cells, targets, sizeof(Cell), columns};
  const RowFetcher later_updates{updates, sources, sizeof(Cell), columns};
  for (int64_t k = 0; k < count; ++k) {
    later_cells.FetchAfter(k, count);
    later_updates.FetchAfter(k, count);
    combine(k);
  }
}

RowLoop RowLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) -> RowLoop { return &CombineRows<decltype(reducer)>; });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter_elements::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter_elements {

RowLoop RowLoopFor(DataType dtype, Reduction reduction) { return AICPU_ACTIVE(RowLoopFor)(dtype, reduction); }

}  // namespace aicpu::lib_impl::scatter_elements
#endif
