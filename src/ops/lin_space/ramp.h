// A ramp is the formula for the values between LinSpace's two ends, of which there are 2 or more in all.
//
// At(i) gives one value. Fill(first, count, out, stores) writes values [first, first + count) side by side, in vectors.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <variant>

#include "base/arithmetic.h"
#include "base/dtypes.h"

namespace aicpu::lib_impl::lin_space {

// How Fill writes: to lines that are in cache, to lines that it prefetches, or past the cache.
enum class Stores { kCached, kPrefetched, kStreamed };

// Value i is (start + step * i) * unscale, each operation rounded in T. `unscale` is 1 unless the ends had to be
// scaled by a power of two to keep the span finite or the step normal.
template <typename T>
struct FloatRamp {
  static FloatRamp Between(T first, T last, int64_t num) {
    // Large enough to make any step normal. Ends with so small a step are far too small to overflow by it.
    constexpr T kScaleUp = 0x1p100F * (sizeof(T) == 8 ? T{0x1p100F} : T{1});
    const auto scaled = [&](T scale) {
      return FloatRamp{first * scale, (last * scale - first * scale) / static_cast<T>(num - 1), 1 / scale};
    };
    if (first == last) return {first, 0, 1};
    const FloatRamp plain = scaled(1);
    if (!std::isfinite(first) || !std::isfinite(last)) return plain;
    if (std::isinf(last - first)) return scaled(0.5);
    return std::abs(plain.step) < std::numeric_limits<T>::min() ? scaled(kScaleUp) : plain;
  }

  T At(int64_t i) const {
    const T value = start + step * static_cast<T>(i);
    return unscale == 1 ? value : value * unscale;
  }
  void Fill(int64_t first, int64_t count, char* out, Stores stores) const;

  // The first position that holds `stop`: the last, or an earlier one whose value overshoots. A ramp is monotonic, so
  // bisection finds it, and the loops need not clamp.
  int64_t PositionOf(T stop, int64_t num) const {
    const auto overshoots = [&](int64_t i) { return step > 0 ? At(i) > stop : At(i) < stop; };
    int64_t end = num - 1;
    for (int64_t inside = 0, probe = end - 1; end - inside > 1; probe = inside + (end - inside) / 2) {
      (overshoots(probe) ? end : inside) = probe;
    }
    return end;
  }

  T start;
  T step;
  T unscale;
};

// Like Fill, but it rounds each value to a half of this dtype.
void FillHalves(const FloatRamp<float>& ramp, DataType dtype, int64_t first, int64_t count, char* out, Stores stores);

// Value i is start + step * i, exactly, truncated toward zero. Whole parts are kept modulo 2^64.
struct IntegerRamp {
  // The number floor + remainder / intervals, with remainder < intervals.
  struct Rational {
    uint64_t floor;
    uint64_t remainder;
  };

  IntegerRamp(uint64_t first, uint64_t last, int64_t num, DataType dtype);

  // from + step * steps
  Rational Advance(uint64_t from, uint64_t steps) const {
    const Uint128 parts = Uint128{step.remainder} * steps;
    const auto carried = static_cast<uint64_t>(parts / intervals);
    return {from + step.floor * steps + carried, static_cast<uint64_t>(parts) - carried * intervals};
  }
  uint64_t At(int64_t i) const {
    const auto [floor, remainder] = Advance(start, i);
    return is_signed && static_cast<int64_t>(floor) < 0 && remainder != 0 ? floor + 1 : floor;
  }
  void Fill(int64_t first, int64_t count, char* out, Stores stores) const;

  uint64_t start;
  uint64_t intervals;
  Rational step;
  int64_t width;  // of the values that Fill writes, in bytes
  bool is_signed;
};

// Halves take the ramp of float32.
using Ramp = std::variant<FloatRamp<float>, FloatRamp<double>, IntegerRamp>;

}  // namespace aicpu::lib_impl::lin_space
