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
  const auto apply = [=](int64_t k) { cells[offsets[k]] = Reducer::Apply(cells[offsets[k]], updates[k]); };
  const Upcoming next = upcoming;
  int64_t i = 0;
  for (; i + kBatch <= count; i += kBatch) {
    PrefetchLine(next.indices + i * next.index_width);
    PrefetchLine(next.updates + i * next.update_width);
#pragma GCC unroll 8
    for (int k = 0; k < kBatch; ++k) apply(i + k);
  }
  for (; i < count; ++i) apply(i);
}

template <typename Reducer>
int64_t TryApply(void* cell_bytes, const int64_t* indices, const void* update_bytes, int64_t count, int64_t length) {
  using Cell = typename Reducer::Cell;
  auto* cells = static_cast<Cell*>(cell_bytes);
  const auto* updates = static_cast<const Cell*>(update_bytes);
  int64_t i = 0;
  for (; i + kBatch <= count; i += kBatch) {
#pragma GCC unroll 8
    for (int k = 0; k < kBatch; ++k) {
      const uint64_t index = indices[i + k];
      if (__builtin_expect(index >= static_cast<uint64_t>(length), 0)) return i + k;
      cells[index] = Reducer::Apply(cells[index], updates[i + k]);
    }
  }
  return i;
}

}  // namespace

TryApplyLoop TryApplyLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) -> TryApplyLoop { return TryApply<decltype(reducer)>; });
}

ApplyLoop ApplyLoopFor(DataType dtype, Reduction reduction) {
  return VisitReducer(dtype, reduction, [](auto reducer) -> ApplyLoop { return Apply<decltype(reducer)>; });
}

}  // namespace aicpu::lib_impl::scatter_elements
