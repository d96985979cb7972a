#include <algorithm>
#include <type_traits>

#include "ops/scatter_elements/loops.h"

namespace aicpu::lib_impl::scatter_elements {
namespace {

// A double's quotient, rounded to float32, is what
// float32's own division gives.
template <typename T, typename Count>
T Quotient(T sum, Count count) {
  if constexpr (std::is_floating_point_v<Count>) {
    const Count quotient = static_cast<Count>(sum) / count;
    if constexpr (std::is_floating_point_v<T>) return static_cast<T>(quotient);
    // Integers round down. One that fits these floats has a quotient that is never rounded up to a whole number.
    const auto truncated = static_cast<std::conditional_t<std::is_same_v<T, uint32_t>, int64_t, int32_t>>(quotient);
    return static_cast<T>(truncated - (static_cast<Count>(truncated) > quotient ? 1 : 0));
  } else if constexpr (std::is_signed_v<T>) {
    return sum / count - (sum % count < 0 ? 1 : 0);
  } else {
    return sum / static_cast<uint64_t>(count);
  }
}

template <typename T>
void Divide(void* cell_bytes, int64_t rows, int64_t columns, const int64_t* counts) {
  // The narrowest type that holds a sum and its count divides fastest.
  using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, int64_t, double>;
  using Narrow = std::conditional_t<std::is_same_v<T, float> || sizeof(T) <= 2, float, Wide>;
  constexpr int64_t kMostNarrowCount = 1 << 24;
  auto* cells = static_cast<T*>(cell_bytes);
  if (std::is_floating_point_v<Wide> && columns == 1) {  // with no branch, as the counts are random
    for (int64_t i = 0; i < rows; ++i) {
      const T choices[] = {cells[i], Quotient(cells[i], static_cast<Wide>(std::max<int64_t>(counts[i], 1)))};
      cells[i] = choices[counts[i] > 1 ? 1 : 0];
    }
    return;
  }
  for (int64_t row = 0; row < rows; ++row, cells += columns) {
    const auto divide = [&](auto count) {
      for (int64_t i = 0; i < columns; ++i) cells[i] = Quotient(cells[i], count);
    };
    if (const int64_t count = counts[row]; count > 1) {
      count <= kMostNarrowCount ? divide(static_cast<Narrow>(count)) : divide(static_cast<Wide>(count));
    }
  }
}

}  // namespace

void DivideRows(DataType dtype, void* cells, int64_t rows, int64_t columns, const int64_t* counts) {
  VisitNumber(dtype, [&](auto number) { Divide<decltype(number)>(cells, rows, columns, counts); });
}

}  // namespace aicpu::lib_impl::scatter_elements
