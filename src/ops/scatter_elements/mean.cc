#include <type_traits>

#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

template <typename T>
T Quotient(T sum, int64_t count) {
  if constexpr (std::is_floating_point_v<T>) {
    // A double holds the count exactly, and rounding its quotient to float32 gives what float32's own division does.
    return static_cast<T>(sum / static_cast<double>(count));
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(sum / count - (sum % count < 0 ? 1 : 0));
  } else {
    return static_cast<T>(sum / static_cast<uint64_t>(count));
  }
}

template <typename T>
void Divide(void* cell_bytes, int64_t size, const int64_t* counts, int64_t step) {
  auto* cells = static_cast<T*>(cell_bytes);
  if (const int64_t count = counts[0]; step == 0) {
    for (int64_t i = 0; i < size && count > 1; ++i) cells[i] = Quotient(cells[i], count);
    return;
  }
  for (int64_t i = 0; i < size; ++i) {
    if (counts[i] > 1) cells[i] = Quotient(cells[i], counts[i]);
  }
}

}  // namespace

void DivideCells(DataType dtype, void* cells, int64_t size, const int64_t* counts, int64_t step) {
  VisitNumber(dtype, [&](auto number) { Divide<decltype(number)>(cells, size, counts, step); });
}

}  // namespace aicpu::lib_impl::scatter_elements
