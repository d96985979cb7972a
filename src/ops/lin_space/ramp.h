// The values between the two ends.
#pragma once

#include <cstdint>

namespace aicpu::lib_impl::lin_space {

// Value i is (start + step * i) * unscale, each operation rounded in T. `unscale` is 1 unless the ends had to be
// scaled by a power of two to keep the span finite or the step normal.
template <typename T>
struct FloatRamp {
  T start;
  T step;
  T unscale;

  T At(int64_t i) const { return (start + step * static_cast<T>(i)) * unscale; }
};

// These write values [first, first + count) to out[0, count).
void Fill(const FloatRamp<float>& ramp, int64_t first, int64_t count, float* out, bool stream);
void Fill(const FloatRamp<double>& ramp, int64_t first, int64_t count, double* out, bool stream);

// Value i is start + (whole + part / intervals) * i, exactly, truncated toward zero. 0 <= part < intervals, and the
// rest is modulo 2^64.
struct IntegerRamp {
  uint64_t start;
  uint64_t whole;
  uint64_t part;
  uint64_t intervals;
  bool is_signed;
};

void Fill(const IntegerRamp& ramp, int64_t first, int64_t count, void* out, int64_t width);

}  // namespace aicpu::lib_impl::lin_space
