#include "ops/indexed/loops/accumulator.h"

#include <algorithm>

#include "simd/half.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexed/loops/accumulator.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::scatter::HWY_NAMESPACE {
namespace {

// The compiler vectorizes these loops for each instruction set.
template <typename Type>
struct WideLoops {
  using Cell = typename Type::Reducer::Cell;
  using Number = typename Type::Reducer::Update;

  static constexpr int64_t kBuffered = 256;  // halves are converted so many at a time

  static void Load(DataType dtype, const void* elements, int64_t count, void* cell_bytes) {
    auto* const cells = static_cast<Cell*>(cell_bytes);
    if constexpr (!Type::kHalves) {
      const auto* const numbers = static_cast<const Number*>(elements);
      for (int64_t i = 0; i < count; ++i) cells[i] = Type::Load(numbers[i]);
    } else if constexpr (std::is_same_v<Cell, float>) {
      WidenHalves(dtype, elements, count, cells);
    } else {
      for (int64_t first = 0; first < count; first += kBuffered) {
        float numbers[kBuffered];
        const int64_t size = std::min(kBuffered, count - first);
        WidenHalves(dtype, static_cast<const uint16_t*>(elements) + first, size, numbers);
        for (int64_t i = 0; i < size; ++i) cells[first + i] = Type::Load(numbers[i]);
      }
    }
  }

  // For cells that each have a count. The counts are random, so a branch on them would be slow. These loops need none,
  // and so take vectors. The results are copied last, as a store on a condition would be a branch too.
  static void FinishEach(const Cell* cells, const double* updates, double self, int64_t count, Number* numbers) {
    constexpr int64_t kAtOnce = 64;  // few, as the buffers lie at the deepest point of a call's stack
    for (int64_t first = 0; first < count; first += kAtOnce) {
      const int64_t size = std::min(kAtOnce, count - first);
      double terms[kAtOnce];
      Number results[kAtOnce];
      for (int64_t i = 0; i < size; ++i) terms[i] = std::max(updates[first + i] + self, 1.0);
      for (int64_t i = 0; i < size; ++i) results[i] = Type::Finish(cells[first + i], terms[i]);
      for (int64_t i = 0; i < size; ++i) {
        const Number old = numbers[first + i], result = results[i];
        results[i] = updates[first + i] == 0 ? old : result;
      }
      std::copy_n(results, size, numbers + first);
    }
  }

  // Finishes the cells from `first` on into `numbers`, but for those that have had no update.
  static void FinishCounted(const Cell* cells, const Counts& counts, int64_t first, int64_t size, Number* numbers) {
    const double self = counts.include_self ? 1 : 0;
    if (counts.cells_each == 1) return FinishEach(cells + first, counts.values + first, self, size, numbers);
    for (int64_t row = first / counts.cells_each, i = 0; i < size; ++row) {
      const int64_t end = std::min(size, (row + 1) * counts.cells_each - first);
      if (const double updates = counts.values[row]; updates > 0) {
        for (; i < end; ++i) numbers[i] = Type::Finish(cells[first + i], updates + self);
      }
      i = end;
    }
  }

  static void Finish(DataType dtype, const void* cell_bytes, const Counts& counts, int64_t count, void* elements) {
    const auto* const cells = static_cast<const Cell*>(cell_bytes);
    if constexpr (!Type::kHalves) {
      FinishCounted(cells, counts, 0, count, static_cast<Number*>(elements));
    } else if constexpr (std::is_same_v<Cell, float>) {
      NarrowToHalves(dtype, cells, count, elements);  // which gives a half that was only widened its bits back
    } else {
      for (int64_t first = 0; first < count; first += kBuffered) {
        float numbers[kBuffered];
        uint16_t* const halves = static_cast<uint16_t*>(elements) + first;
        const int64_t size = std::min(kBuffered, count - first);
        WidenHalves(dtype, halves, size, numbers);
        FinishCounted(cells, counts, first, size, numbers);
        NarrowToHalves(dtype, numbers, size, halves);
      }
    }
  }
};

Accumulator AccumulatorFor(DataType dtype, Reduction reduction) {
  return VisitAccumulator(dtype, reduction, [](auto type) {
    using Type = decltype(type);
    Accumulator accumulator = {};
    accumulator.cell_bytes = sizeof(typename Type::Reducer::Cell);
    accumulator.identity = &Type::Reducer::kIdentity;
    accumulator.wide = Type::kWide;
    accumulator.counts = Type::kCounts;
    accumulator.halves = Type::kHalves;
    if constexpr (Type::kWide) {
      accumulator.load = WideLoops<Type>::Load;
      accumulator.finish = WideLoops<Type>::Finish;
    }
    return accumulator;
  });
}

}  // namespace
}  // namespace aicpu::lib_impl::scatter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::scatter {

Accumulator AccumulatorFor(DataType dtype, Reduction reduction) {
  return AICPU_ACTIVE(AccumulatorFor)(dtype, reduction);
}

}  // namespace aicpu::lib_impl::scatter
#endif
