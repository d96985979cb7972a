#include "simd/transpose.h"

#include <algorithm>

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/transpose.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

#if AICPU_FULL_SIMD
namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
struct Matrices {
  T* out;
  int64_t out_pitch;
  const T* in;
  int64_t in_pitch;
};

// Transposes as many squares as a vector holds. They land side by side in `out`.
template <typename D, typename T>
HWY_INLINE void TransposeSquares(D d, Matrices<T> m) {
  constexpr int64_t kSide = kSquareBytes / sizeof(T);
  const hn::Full128<T> part;
  hn::Vec<D> now[kSide];
  hn::Vec<D> next[kSide];
  for (int64_t i = 0; i < kSide; ++i) {
    if constexpr (hn::MaxLanes(D()) == kSide) {
      now[i] = hn::LoadU(part, m.in + i * m.in_pitch);
    } else {
      now[i] = hn::Combine(d, hn::LoadU(part, m.in + (i + kSide) * m.in_pitch), hn::LoadU(part, m.in + i * m.in_pitch));
    }
  }
  // Each perfect shuffle rotates the bits of an element's position by one.
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    for (int64_t i = 0; i < kSide / 2; ++i) {
      next[2 * i] = hn::InterleaveLower(d, now[i], now[i + kSide / 2]);
      next[2 * i + 1] = hn::InterleaveUpper(d, now[i], now[i + kSide / 2]);
    }
    for (int64_t i = 0; i < kSide; ++i) now[i] = next[i];
  }
  for (int64_t i = 0; i < kSide; ++i) hn::StoreU(now[i], d, m.out + i * m.out_pitch);
}

// Transposes a matrix along its longer side, a stretch at a time, so that the lines which it has begun stay in cache.
// The last squares of each side overlap those before.
template <typename D, bool kTall, typename T>
HWY_NOINLINE void TransposeAlong(Matrices<T> m, int64_t length, int64_t breadth) {
  constexpr int64_t kSide = kSquareBytes / sizeof(T);
  constexpr int64_t kStep = kTall ? kSide : hn::MaxLanes(D());
  constexpr int64_t kBand = kTall ? hn::MaxLanes(D()) : kSide;
  constexpr int64_t kLine = kCacheLine / sizeof(T);
  constexpr int64_t kBytesAhead = 6 * kCacheLine;
  const int64_t stretch = breadth <= kLine ? kLine * (kLine / breadth) * 2 : kLine;
  for (int64_t begin = 0; begin < length; begin += stretch) {
    const int64_t end = std::min(length, begin + stretch);
    for (int64_t next_band = 0; next_band < breadth; next_band += kBand) {
      const int64_t band = std::min(next_band, breadth - kBand);
      for (int64_t next = begin; next < end; next += kStep) {
        const int64_t at = std::min(next, length - kStep);
        const int64_t row = kTall ? at : band;
        const int64_t column = kTall ? band : at;
        const Matrices<T> here{m.out + row * m.out_pitch + column, m.out_pitch, m.in + column * m.in_pitch + row,
                               m.in_pitch};
        if (next % kLine == 0) {
          for (int64_t i = 0; i < kBand; ++i) {
            PrefetchLine(AddressOf(kTall ? here.in + i * m.in_pitch : here.out + i * m.out_pitch) + kBytesAhead);
          }
        }
        TransposeSquares(D(), here);
      }
    }
  }
}

template <typename T>
bool TransposeAs(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t rows, int64_t columns) {
  const Matrices<T> m{reinterpret_cast<T*>(out), out_pitch, reinterpret_cast<const T*>(in), in_pitch};
  const auto transposes = [&](auto d) HWY_ATTR {
    using D = decltype(d);
    if (rows * sizeof(T) < kSquareBytes || columns < static_cast<int64_t>(hn::Lanes(d))) return false;
    rows >= columns ? TransposeAlong<D, true>(m, rows, columns) : TransposeAlong<D, false>(m, columns, rows);
    return true;
  };
  return transposes(hn::ScalableTag<T>()) || transposes(hn::Full128<T>());
}

bool Transpose(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t rows, int64_t columns,
               int64_t width) {
  const auto transpose = width == 1 ? TransposeAs<uint8_t> : width == 2 ? TransposeAs<uint16_t> : TransposeAs<uint32_t>;
  return width <= kWidestTransposed && transpose(out, out_pitch, in, in_pitch, rows, columns);
}
#endif

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

bool TryTranspose(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t rows, int64_t columns,
                  int64_t width) {
  return ActiveIsa() != Isa::kBaseline &&
         AICPU_ACTIVE_FULL(Transpose)(out, out_pitch, in, in_pitch, rows, columns, width);
}

}  // namespace aicpu::lib_impl
#endif
