#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

constexpr int kBatch = 8;  // see "Loads before stores" in docs/architecture.md

template <typename Reducer>
void Apply(void* cell_bytes, const int64_t* offsets, const void* update_bytes, int64_t count) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* updates = static_cast<const Cell*>(update_bytes);
  int64_t i = 0;
  for (; i + kBatch <= count; i += kBatch) {
    int64_t at[kBatch];
    for (int k = 0; k < kBatch; ++k) at[k] = __atomic_load_n(offsets + i + k, __ATOMIC_RELAXED);  // not reordered
    for (int k = 0; k < kBatch; ++k) cells[at[k]] = Reducer::Apply(cells[at[k]], updates[i + k]);
  }
  for (; i < count; ++i) cells[offsets[i]] = Reducer::Apply(cells[offsets[i]], updates[i]);
}

}  // namespace

ApplyLoop ApplyLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) -> ApplyLoop { return Apply<decltype(reducer)>; });
}

}  // namespace aicpu::lib_impl::scatter_elements
