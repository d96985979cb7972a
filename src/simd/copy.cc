#include "simd/copy.h"

#include <algorithm>
#include <cstring>

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/copy.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void CopyLine(uint8_t* out, const uint8_t* in) {
  const hn::ScalableTag<uint8_t> d;
  if (hn::Lanes(d) == 1) {
    std::memcpy(out, in, kCacheLine);
    return;
  }
  for (int64_t i = 0; i < kCacheLine; i += hn::Lanes(d)) hn::StoreU(hn::LoadU(d, in + i), d, out + i);
}

// The first and last lines overlap their neighbours, so that the others are aligned in `out`.
void CopyLines(uint8_t* out, const uint8_t* in, int64_t bytes) {
  CopyLine(out, in);
  for (int64_t i = kCacheLine - AddressOf(out) % kCacheLine; i < bytes - kCacheLine; i += kCacheLine) {
    PrefetchLine(AddressOf(in + i) + kReadAhead);
    PrefetchLine(AddressOf(out + i) + kReadAhead);
    CopyLine(out + i, in + i);
  }
  CopyLine(out + bytes - kCacheLine, in + bytes - kCacheLine);
}

// Copies each run in pieces, the last of which overlaps the one before. Only a side that has gaps between its runs
// prefetches later runs.
template <int kPiece>
void CopyInPieces(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t runs, int64_t bytes) {
  if constexpr (kPiece > 1) {
    if (bytes < kPiece) return CopyInPieces<kPiece / 2>(out, out_pitch, in, in_pitch, runs, bytes);
  }
  const uint64_t runs_ahead = CeilDiv(kReadAhead, std::max(bytes, kCacheLine));
  const uint64_t out_ahead = out_pitch == bytes ? 0 : runs_ahead * out_pitch;
  const uint64_t in_ahead = in_pitch == bytes ? 0 : runs_ahead * in_pitch;
  const auto copy = [=](int64_t to, int64_t from) HWY_ATTR {
    if constexpr (kPiece == kCacheLine) {
      CopyLine(reinterpret_cast<uint8_t*>(out + to), reinterpret_cast<const uint8_t*>(in + from));
    } else {
      std::memcpy(out + to, in + from, kPiece);
    }
  };
  const auto prefetch = [=](int64_t to, int64_t from) __attribute__((always_inline)) {
    PrefetchLine(AddressOf(out + to) + out_ahead);
    PrefetchLine(AddressOf(in + from) + in_ahead);
  };
  const int64_t last = bytes - kPiece;
  for (int64_t to = 0, from = 0; runs > 0; --runs, to += out_pitch, from += in_pitch) {
    if constexpr (kPiece == kCacheLine) {
      for (int64_t i = 0; i < last; i += kPiece) {
        prefetch(to + i, from + i);
        copy(to + i, from + i);
      }
      prefetch(to + last, from + last);
    } else if (last > 0) {
      copy(to, from);
    }
    prefetch(to + bytes - 1, from + bytes - 1);
    copy(to + last, from + last);
  }
}

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

void CopyBytes(void* out, const void* in, int64_t bytes, bool memcpy_is_slow) {
  // A short copy would not reach what it prefetches. For a long one, memcpy can write lines without reading them.
  if (bytes < kReadAhead || (bytes > 8 * kReadAhead && !memcpy_is_slow)) {
    std::memcpy(out, in, bytes);
  } else {
    AICPU_ACTIVE(CopyLines)(static_cast<uint8_t*>(out), static_cast<const uint8_t*>(in), bytes);
  }
}

void CopyShortRuns(char* out, int64_t out_pitch, const char* in, int64_t in_pitch, int64_t runs, int64_t bytes) {
  AICPU_ACTIVE(CopyInPieces<kCacheLine>)(out, out_pitch, in, in_pitch, runs, bytes);
}

}  // namespace aicpu::lib_impl
#endif
