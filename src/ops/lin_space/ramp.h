// The values between the two ends.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace aicpu::lib_impl::lin_space {

// Value i is (start + step * i) * unscale, each operation rounded in T. `unscale` is 1 unless the ends had to be
// scaled by a power of two to keep the span finite or the step normal.
template <typename T>
struct FloatRamp {
  T start;
  T step;
  T unscale;

  T At(int64_t i) const {
    const T value = start + step * static_cast<T>(i);
    return unscale == 1 ? value : value * unscale;
  }
};

// For a `num` of 2 or more.
template <typename T>
FloatRamp<T> RampBetween(T start, T stop, int64_t num) {
  // Large enough to make any step normal. Ends with so small a step are far too small to overflow by it.
  constexpr T kScaleUp = 0x1p100F * (sizeof(T) == 8 ? T{0x1p100F} : T{1});
  const auto scaled = [&](T scale) {
    return FloatRamp<T>{start * scale, (stop * scale - start * scale) / static_cast<T>(num - 1), 1 / scale};
  };
  if (start == stop) return {start, 0, 1};
  const FloatRamp<T> plain = scaled(1);
  if (!std::isfinite(start) || !std::isfinite(stop)) return plain;
  if (std::isinf(stop - start)) return scaled(0.5);
  return std::abs(plain.step) < std::numeric_limits<T>::min() ? scaled(kScaleUp) : plain;
}

// The first position that holds `stop`: the last, or an earlier one whose value overshoots. A ramp is monotonic, so
// bisection finds it, and the loops need not clamp.
template <typename T>
int64_t EndOfRamp(const FloatRamp<T>& ramp, T stop, int64_t num) {
  const auto overshoots = [&](int64_t i) { return ramp.step > 0 ? ramp.At(i) > stop : ramp.At(i) < stop; };
  int64_t end = num - 1;
  for (int64_t inside = 0, probe = end - 1; end - inside > 1; probe = inside + (end - inside) / 2) {
    (overshoots(probe) ? end : inside) = probe;
  }
  return end;
}

// How the lines of `out` are written: they are in cache, or are prefetched ahead, or the stores bypass the cache.
enum class Stores { kCached, kPrefetched, kStreamed };

// These write values [first, first + count) to out[0, count).
void Fill(const FloatRamp<float>& ramp, int64_t first, int64_t count, float* out, Stores stores);
void Fill(const FloatRamp<double>& ramp, int64_t first, int64_t count, double* out, Stores stores);

// Value i is start + (whole + part / intervals) * i, exactly, truncated toward zero. 0 <= part < intervals, and the
// rest is modulo 2^64.
struct IntegerRamp {
  IntegerRamp(uint64_t first, uint64_t last, int64_t num, bool signed_values);

  uint64_t start;
  uint64_t whole;
  uint64_t part;
  uint64_t intervals;
  bool is_signed;
};

void Fill(const IntegerRamp& ramp, int64_t first, int64_t count, void* out, int64_t width, Stores stores);

}  // namespace aicpu::lib_impl::lin_space
