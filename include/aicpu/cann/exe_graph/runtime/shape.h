#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"

namespace gert {

// Up to 25 dims, by value. A dim of -1 is unknown, and the dims {-2} mean an unknown rank.
class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) {
    for (int64_t dim : dims) AppendDim(dim);
  }

  size_t GetDimNum() const { return rank_; }
  // Keeps the dims that are stored, which start as 0.
  void SetDimNum(size_t rank) {
    rank_ = rank;
    lost_dims_ = false;
  }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { SetDimNum(0); }

  // These ignore the rank. From kMaxDimNum on, a read gives kInvalidDimValue and a write is lost.
  int64_t GetDim(size_t axis) const { return (*this)[axis]; }
  const int64_t& operator[](size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  int64_t& operator[](size_t axis) { return axis < kMaxDimNum ? dims_[axis] : (spare_ = kInvalidDimValue); }

  // As in CANN, this raises the rank to `axis`, and not past it.
  void SetDim(size_t axis, int64_t dim) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = dim;
    rank_ = std::max(rank_, axis);
  }

  Shape& AppendDim(int64_t dim) {
    if (rank_ < kMaxDimNum) {
      dims_[rank_++] = dim;
    } else {
      lost_dims_ = true;
    }
    return *this;
  }

  // Not in CANN: whether the shape was given more dims than it can hold.
  bool IsTooLong() const { return lost_dims_ || rank_ > kMaxDimNum; }

  // The product of the dims, negative ones included, or kInvalidDimValue if it overflows.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (axis == kMaxDimNum || __builtin_mul_overflow(size, dims_[axis], &size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ && std::equal(dims_, dims_ + std::min(rank_, kMaxDimNum), other.dims_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
  int64_t spare_ = 0;
  bool lost_dims_ = false;
};

}  // namespace gert
