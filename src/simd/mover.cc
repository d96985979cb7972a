#include "simd/mover.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/dtypes.h"
#include "simd/copy.h"
#include "simd/half.h"
#include "simd/prefetch.h"
#include "simd/transpose.h"

namespace aicpu::lib_impl {
namespace {

constexpr auto kTo = Mover::kTo;
constexpr auto kFrom = Mover::kFrom;

bool IsContiguous(const Loop<2>& loop) { return loop.step[kTo] == 1 && loop.step[kFrom] == 1; }

// Repeats one element. After the first few it copies what it has written, as memcpy has wider stores than this file.
template <int kWidth>
void Fill(char* to, const char* from, int64_t bytes) {
  constexpr int64_t kStart = 512;
  constexpr int64_t kLongestPiece = 8 * kKiB;
  char element[kWidth];
  std::memcpy(element, from, kWidth);
  for (int64_t at = 0; at < std::min(bytes, kStart); at += kWidth) std::memcpy(to + at, element, kWidth);
  for (int64_t at = kStart, piece = 0; at < bytes; at += piece) {
    piece = std::min({at, kLongestPiece, bytes - at});
    std::memcpy(to + at, to, piece);
  }
}

template <int kWidth>
void CopyEach(char* to, const char* from, const Loop<2>& loop) {
  const int64_t count = loop.size;
  if (loop.step[kTo] == 1 && loop.step[kFrom] == 0) return Fill<kWidth>(to, from, count * kWidth);
  const int64_t to_step = loop.step[kTo] * kWidth;
  const int64_t from_step = loop.step[kFrom] * kWidth;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, kWidth);
}

template <int kWidth, bool kMemcpyIsSlow>
void Copy(char* to, const char* from, const Loop<2>& loop) {
  if (IsContiguous(loop)) return CopyBytes(to, from, loop.size * kWidth, kMemcpyIsSlow);
  CopyEach<kWidth>(to, from, loop);
}

template <typename T>
void WidenIntegers(char* to_bytes, const char* from_bytes, const Loop<2>& loop) {
  auto* to = reinterpret_cast<int64_t*>(to_bytes);
  const auto* from = reinterpret_cast<const T*>(from_bytes);
  const auto widen = [](T value) {
    if constexpr (std::is_same_v<T, uint64_t>) value = std::min<uint64_t>(value, INT64_MAX);
    return static_cast<int64_t>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number
  };
  const auto [count, step] = loop;
  if (IsContiguous(loop)) {
    std::transform(from, from + count, to, widen);
    return;
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    PrefetchLine(AddressOf(from + i * step[kFrom]) + kReadAhead * static_cast<uint64_t>(step[kFrom]) / 16);
    to[i * step[kTo]] = widen(from[i * step[kFrom]]);
  }
}

// The vector conversions need both sides contiguous, so a strided side goes through a buffer.
template <DataType kHalf>
void WidenEachHalf(char* to, const char* from, const Loop<2>& loop) {
  if (IsContiguous(loop)) return WidenHalves(kHalf, from, loop.size, to);
  constexpr int64_t kBuffered = 64;
  constexpr int kHalfWidth = 2, kFloatWidth = 4;
  alignas(kCacheLine) char halves[kBuffered * kHalfWidth];
  alignas(kCacheLine) char floats[kBuffered * kFloatWidth];
  for (int64_t first = 0; first < loop.size; first += kBuffered) {
    const int64_t count = std::min(kBuffered, loop.size - first);
    CopyEach<kHalfWidth>(halves, from + first * loop.step[kFrom] * kHalfWidth, {count, {{1, loop.step[kFrom]}}});
    WidenHalves(kHalf, halves, count, floats);
    CopyEach<kFloatWidth>(to + first * loop.step[kTo] * kFloatWidth, floats, {count, {{loop.step[kTo], 1}}});
  }
}

}  // namespace

Mover Mover::Copying(int64_t width, const Machine& machine) {
  static constexpr Run kByWidth[][2] = {{Copy<1, false>, Copy<1, true>},
                                        {Copy<2, false>, Copy<2, true>},
                                        {Copy<4, false>, Copy<4, true>},
                                        {Copy<8, false>, Copy<8, true>},
                                        {Copy<16, false>, Copy<16, true>}};
  return {kByWidth[CeilLog2(width)][machine.memcpy_is_slow ? 1 : 0], width, width, /*converts=*/false};
}

Mover Mover::Widening(DataType from) {
  switch (from) {  // clang-format off
    case DT_FLOAT16:  return {WidenEachHalf<DT_FLOAT16>, 4, 2};
    case DT_BFLOAT16: return {WidenEachHalf<DT_BFLOAT16>, 4, 2};
    case DT_INT8:     return {WidenIntegers<int8_t>, 8, 1};
    case DT_INT16:    return {WidenIntegers<int16_t>, 8, 2};
    case DT_INT32:    return {WidenIntegers<int32_t>, 8, 4};
    case DT_UINT8:    return {WidenIntegers<uint8_t>, 8, 1};
    case DT_UINT16:   return {WidenIntegers<uint16_t>, 8, 2};
    case DT_UINT32:   return {WidenIntegers<uint32_t>, 8, 4};
    case DT_UINT64:   return {WidenIntegers<uint64_t>, 8, 8};
    default:          return {WidenIntegers<int64_t>, 8, 8};
  }  // clang-format on
}

void Mover::Move(void* to_data, const void* from_data, Loop<2> outer, Loop<2> inner) const {
  auto* to = static_cast<char*>(to_data);
  const auto* from = static_cast<const char*>(from_data);
  if (outer.size == 1) return run_(to, from, inner);
  if (inner.Fills(outer)) return run_(to, from, {outer.size * inner.size, inner.step});

  if (!converts_ && IsContiguous(inner) && inner.size * to_width_ < kLongRunBytes) {
    return CopyShortRuns(to, outer.step[kTo] * to_width_, from, outer.step[kFrom] * to_width_, outer.size,
                         inner.size * to_width_);
  }
  const auto transposes = [&](const Loop<2>& rows, const Loop<2>& columns) {
    return rows.step[kFrom] == 1 && columns.step[kTo] == 1 &&
           TryTranspose(to, rows.step[kTo], from, columns.step[kFrom], rows.size, columns.size, to_width_);
  };
  if (!converts_ && (transposes(outer, inner) || transposes(inner, outer))) return;
  // Each run costs a call, which a few elements do not repay, so the longer loop goes inside.
  constexpr int64_t kShortRun = 8;
  if (inner.size < kShortRun && outer.size > inner.size) std::swap(inner, outer);
  // Where the runs of a tensor cross each other's cache lines, as in a transpose, take them all a piece at a time.
  constexpr int64_t kCrossedRun = 128;
  const auto crossed = [&](int tensor) {
    return outer.step[tensor] != 0 && Magnitude(outer.step[tensor]) < Magnitude(inner.step[tensor]);
  };
  const int64_t piece = crossed(kTo) || crossed(kFrom) ? kCrossedRun : inner.size;
  // The hardware does not prefetch from one short run to the next.
  const int64_t run_bytes = inner.size * std::min(to_width_, from_width_);
  const int64_t prefetched = IsContiguous(inner) && run_bytes < kLongRunBytes ? inner.size : 0;
  const uint64_t runs_ahead = CeilDiv(kReadAhead, run_bytes);
  const auto prefetch = [&](const char* run, int64_t step, int64_t width) __attribute__((always_inline)) {
    if (prefetched > 0 && step != prefetched) Prefetch(AddressOf(run) + runs_ahead * step * width, prefetched * width);
  };

  for (int64_t first = 0; first < inner.size; first += piece) {
    const Loop<2> run{std::min(piece, inner.size - first), inner.step};
    for (int64_t i = 0; i < outer.size; ++i) {
      const Offsets<2> at = Offsets<2>{}.Moved(inner.step, first).Moved(outer.step, i);
      prefetch(to + at[kTo] * to_width_, outer.step[kTo], to_width_);
      prefetch(from + at[kFrom] * from_width_, outer.step[kFrom], from_width_);
      run_(to + at[kTo] * to_width_, from + at[kFrom] * from_width_, run);
    }
  }
}

void Mover::Move(void* to, const void* from, const LoopNest<2>& nest, int64_t begin, int64_t end) const {
  nest.ForEachSlab(begin, end, [&](const Offsets<2>& at, int64_t runs, int64_t count) {
    Move(static_cast<char*>(to) + at[kTo] * to_width_, static_cast<const char*>(from) + at[kFrom] * from_width_,
         {runs, nest.next_to_innermost().step}, {count, nest.innermost().step});
  });
}

}  // namespace aicpu::lib_impl
