// Scans of int32 and int64 values.
#pragma once

#include <cstdint>

#include "aicpu/types.h"

namespace aicpu::lib_impl {

// A pointer to values of either index dtype, so that the width need not be a template parameter of every caller.
class Indices {
 public:
  Indices(DataType dtype, const void* data, int64_t step = 1)
      : data_(static_cast<const char*>(data)), width_(dtype == DT_INT32 ? 4 : 8), step_(step) {}
  Indices(const int32_t* data) : Indices(DT_INT32, data) {}
  Indices(const int64_t* data) : Indices(DT_INT64, data) {}

  const char* data() const { return data_; }
  int64_t width() const { return width_; }
  int64_t step() const { return step_; }

  // Calls `visit` with a pointer of the real type. It must apply the step itself.
  template <typename Visitor>
  auto Visit(const Visitor& visit) const {
    return width_ == 4 ? visit(reinterpret_cast<const int32_t*>(data_))
                       : visit(reinterpret_cast<const int64_t*>(data_));
  }

  int64_t operator[](int64_t i) const {
    return Visit([at = i * step_](const auto* values) -> int64_t { return values[at]; });
  }

  Indices operator+(int64_t count) const {
    Indices moved = *this;
    moved.data_ += count * step_ * width_;
    return moved;
  }

 private:
  const char* data_;
  int64_t width_;
  int64_t step_;
};

// Whether every value is in [least, greatest], a range that includes 0. The step must be 1.
bool AllInRange(Indices values, int64_t count, int64_t least, int64_t greatest);

// Whether each of `rows` rows, `pitch` apart, holds one value throughout. `columns` is kLeastScannedRow or more.
inline constexpr int64_t kLeastScannedRow = 8;
bool RowsAreConstant(Indices values, int64_t rows, int64_t pitch, int64_t columns);

// The sum of the values, or -1 if one is negative or the sum overflows.
int64_t SumOfCounts(Indices values, int64_t count);

}  // namespace aicpu::lib_impl
