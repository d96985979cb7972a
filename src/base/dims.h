// Dims that never allocate.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <vector>

namespace aicpu::lib_impl {

inline constexpr int kMaxRank = 32;
inline constexpr int64_t kUnknownDim = -1;
inline constexpr int64_t kUnknownRank = -2;  // as the only dim of a shape

// size * factor, for factor >= 0. -1 stands for an overflow, and stays so until a factor is 0.
inline int64_t SizeProduct(int64_t size, int64_t factor) {
  int64_t product = 0;
  return __builtin_mul_overflow(size, factor, &product) || product < 0 ? -1 : product;
}

// A borrowed list of dims, or of strides.
class Dims {
 public:
  Dims() = default;
  Dims(const int64_t* dims, int64_t rank) : dims_(dims), rank_(rank) {}
  Dims(const std::vector<int64_t>& dims) : Dims(dims.data(), static_cast<int64_t>(dims.size())) {}

  int64_t rank() const { return rank_; }
  int64_t operator[](int64_t axis) const { return dims_[axis]; }
  const int64_t* begin() const { return dims_; }
  const int64_t* end() const { return dims_ + rank_; }
  Dims Slice(int64_t first, int64_t last) const { return {dims_ + first, last - first}; }

  friend bool operator==(Dims a, Dims b) {
    // A predicate keeps std::equal from calling memcmp, which costs more than these few dims do.
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), std::equal_to<>());
  }
  friend bool operator!=(Dims a, Dims b) { return !(a == b); }

  bool HasUnknownRank() const { return rank_ == 1 && dims_[0] == kUnknownRank; }
  bool HasUnknowns() const {
    return std::any_of(begin(), end(), [](int64_t dim) { return dim < 0; });
  }

  // -1 if a dim is negative or the product overflows. A 0 gives 0, however large the others are.
  int64_t Product() const {
    int64_t product = 1;
    for (int64_t dim : *this) {
      if (dim < 0) return -1;
      product = SizeProduct(product, dim);
    }
    return product;
  }

 private:
  const int64_t* dims_;
  int64_t rank_;
};

// Up to kMaxRank dims, owned.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) : Shape(Dims(dims.begin(), static_cast<int64_t>(dims.size()))) {}
  explicit Shape(Dims dims) {
    for (int64_t dim : dims) Append(dim);
  }

  void Append(int64_t dim) { dims_[rank_++] = dim; }
  int64_t& operator[](int64_t axis) { return dims_[axis]; }
  int64_t operator[](int64_t axis) const { return dims_[axis]; }
  Dims dims() const { return {dims_, rank_}; }

 private:
  int64_t rank_ = 0;
  int64_t dims_[kMaxRank];
};

// Whether two dims can be the same, when either may be unknown.
inline bool MayEqual(int64_t a, int64_t b) { return a == b || a == kUnknownDim || b == kUnknownDim; }

}  // namespace aicpu::lib_impl
