#include "ops/lin_space/ramp.h"

#include <cmath>
#include <limits>

namespace aicpu::lib_impl::lin_space {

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

// A ramp is monotonic, so bisection finds it.
template <typename T>
int64_t EndOfRamp(const FloatRamp<T>& ramp, T stop, int64_t num) {
  const auto overshoots = [&](int64_t i) { return ramp.step > 0 ? ramp.At(i) > stop : ramp.At(i) < stop; };
  int64_t end = num - 1;
  for (int64_t inside = 0, probe = end - 1; end - inside > 1; probe = inside + (end - inside) / 2) {
    (overshoots(probe) ? end : inside) = probe;
  }
  return end;
}

template FloatRamp<float> RampBetween(float, float, int64_t);
template FloatRamp<double> RampBetween(double, double, int64_t);
template int64_t EndOfRamp(const FloatRamp<float>&, float, int64_t);
template int64_t EndOfRamp(const FloatRamp<double>&, double, int64_t);

IntegerRamp::IntegerRamp(uint64_t first, uint64_t last, int64_t num, bool signed_values)
    : start(first), intervals(num - 1), is_signed(signed_values) {
  const bool falls = is_signed ? static_cast<int64_t>(last) < static_cast<int64_t>(first) : last < first;
  const uint64_t distance = falls ? first - last : last - first;
  whole = distance / intervals;
  part = distance % intervals;
  if (falls) {
    whole = -whole - (part != 0 ? 1 : 0);
    part = part != 0 ? intervals - part : 0;
  }
}

}  // namespace aicpu::lib_impl::lin_space
