// The baseline: each op as one typed, bounds-checked loop nest, with no division that the op does not need.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace aicpu::bench {

struct AxisSizes {
  int64_t outer;
  int64_t length;
  int64_t inner;
};

template <typename T, typename Index, typename Reduce>
bool PlainScatter(AxisSizes data, int64_t rows, const Index* indices, const T* updates, T* y, const Reduce& reduce) {
  for (int64_t outer = 0; outer < data.outer; ++outer, y += data.length * data.inner) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t inner = 0; inner < data.inner; ++inner) {
        int64_t index = *indices++;
        if (index < 0) index += data.length;
        if (index < 0 || index >= data.length) return false;
        T& cell = y[index * data.inner + inner];
        cell = reduce(cell, *updates++);
      }
    }
  }
  return true;
}

template <typename T>
bool PlainRepeat(AxisSizes sizes, const T* x, const int64_t* counts, bool one_count, T* y, const T* y_end) {
  for (int64_t outer = 0; outer < sizes.outer; ++outer) {
    for (int64_t i = 0; i < sizes.length; ++i, x += sizes.inner) {
      const int64_t count = counts[one_count ? 0 : i];
      if (count < 0 || count * sizes.inner > y_end - y) return false;
      for (int64_t copy = 0; copy < count; ++copy) {
        for (int64_t inner = 0; inner < sizes.inner; ++inner) *y++ = x[inner];
      }
    }
  }
  return true;
}

template <typename T>
bool PlainReshape(const T* in, int64_t rows, const std::vector<int64_t>& from, const std::vector<int64_t>& to, T* out) {
  for (int64_t row = 0; row < rows; ++row, out += to.size()) {
    int64_t flat = 0;
    for (int64_t dim : from) {
      if (*in < 0 || *in >= dim) return false;
      flat = flat * dim + *in++;
    }
    for (size_t axis = to.size() - 1; axis > 0; flat /= to[axis--]) out[axis] = static_cast<T>(flat % to[axis]);
    out[0] = static_cast<T>(flat);
  }
  return true;
}

template <typename T>
bool PlainInvert(const T* x, int64_t n, T* y) {
  std::fill_n(y, n, -1);
  for (int64_t i = 0; i < n; ++i) {
    if (x[i] < 0 || x[i] >= n || y[x[i]] != -1) return false;
    y[x[i]] = static_cast<T>(i);
  }
  return true;
}

template <typename T>
bool PlainLinSpace(T start, T stop, int64_t num, T* out) {
  const T step = (stop - start) / static_cast<T>(num - 1);
  for (int64_t i = 0; i < num - 1; ++i) out[i] = std::min(start + step * static_cast<T>(i), stop);
  out[num - 1] = stop;
  return true;
}

// float16, for normal numbers and zero, which is all that the benchmark holds.
inline float HalfToFloat(uint16_t half) {
  const uint32_t bits = (half & 0x8000U) << 16 | ((half & 0x7FFF) == 0 ? 0 : ((half & 0x7FFFU) << 13) + (112U << 23));
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

inline uint16_t FloatToHalf(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  const uint32_t magnitude = std::max(bits & 0x7FFFFFFF, 112U << 23) - (112U << 23);
  return static_cast<uint16_t>((bits >> 16 & 0x8000) | (magnitude + 0xFFF + (magnitude >> 13 & 1)) >> 13);
}

}  // namespace aicpu::bench
