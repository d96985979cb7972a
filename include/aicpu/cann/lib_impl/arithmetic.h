#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "aicpu/cann/lib_impl/eigen.h"

namespace aicpu {

namespace lib_impl {

template <typename T>
bool IsClose(T a, T b, T tolerance) {
  return std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
}

template <typename T>
bool ProductFits(T a, T b) {
  T product = 0;
  return !__builtin_mul_overflow(a, b, &product);
}

}  // namespace lib_impl

// Approximate for half, float and double, where an infinity equals every finite value but not itself.
template <typename T>
bool IsValueEqual(T a, T b) {
  using Value = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Value, Eigen::half>) {
    return lib_impl::IsClose(static_cast<float>(a), static_cast<float>(b), 1e-3F);
  } else if constexpr (std::is_same_v<Value, float>) {
    return lib_impl::IsClose(a, b, 1e-5F);
  } else if constexpr (std::is_same_v<Value, double>) {
    return lib_impl::IsClose(a, b, 1e-9);
  } else {
    return a == b;
  }
}

template <typename T>
bool IsNanVal(T value) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else if constexpr (Eigen::NumTraits<T>::IsComplex) {
    return std::isnan(value.real()) || std::isnan(value.imag());
  } else {
    return Eigen::numext::isnan(value);
  }
}

// Rounds up. `alignment` is a power of two.
inline uint64_t AlignedTo(uint64_t size, uint64_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

// Despite its name: the quotient, plus 1 if there is a remainder. A base of 0 counts as 1.
inline int64_t CeilMultiple(int64_t x, int64_t base) { return base == 0 ? x : x / base + (x % base != 0 ? 1 : 0); }

// False if an operand is negative or the product passes 64 unsigned bits. From 2^63 on, `product` is negative.
inline bool MulWithoutOverflow(int64_t a, int64_t b, int64_t& product) {
  uint64_t bits = 0;
  if (a < 0 || b < 0 || __builtin_mul_overflow(a, b, &bits)) return false;
  product = static_cast<int64_t>(bits);
  return true;
}

// False on overflow, after which `sum` has wrapped.
inline bool AddWithoutOverflow(int64_t a, int64_t b, int64_t& sum) { return !__builtin_add_overflow(a, b, &sum); }

// These are true if there is no overflow.
inline bool CheckInt32MulOverflow(int32_t a, int32_t b) { return lib_impl::ProductFits(a, b); }
inline bool CheckInt64MulOverflow(int64_t a, int64_t b) { return lib_impl::ProductFits(a, b); }
inline bool CheckUint32MulOverflow(uint32_t a, uint32_t b) { return lib_impl::ProductFits(a, b); }
inline bool CheckUint64MulOverflow(uint64_t a, uint64_t b) { return lib_impl::ProductFits(a, b); }
inline bool CheckFloatAddOverflow(float a, float b) { return std::isfinite(a + b); }

}  // namespace aicpu
