#pragma once

#include "aicpu/export.h"

namespace gert {

// Borrows a least and a greatest value. A dim of -1 in the greatest has no bound.
template <typename T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}

  const T* GetMin() const { return min_; }
  T* GetMin() { return min_; }
  void SetMin(T* min) { min_ = min; }
  const T* GetMax() const { return max_; }
  T* GetMax() { return max_; }
  void SetMax(T* max) { max_ = max; }

  bool operator==(const Range& other) const { return Same(min_, other.min_) && Same(max_, other.max_); }

 private:
  static bool Same(const T* a, const T* b) { return a == b || (a != nullptr && b != nullptr && *a == *b); }

  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
