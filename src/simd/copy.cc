#include "simd/copy.h"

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

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

void CopyFetching(void* out, const void* in, int64_t bytes) {
  AICPU_ACTIVE(CopyLines)(static_cast<uint8_t*>(out), static_cast<const uint8_t*>(in), bytes);
}

void CopyBytes(void* out, const void* in, int64_t bytes, bool memcpy_is_slow) {
  // A short copy does not reach what it fetches, and for a long one memcpy has instructions that need not read `out`.
  if (bytes < kReadAhead || (bytes > 8 * kReadAhead && !memcpy_is_slow)) {
    std::memcpy(out, in, bytes);
  } else {
    CopyFetching(out, in, bytes);
  }
}

}  // namespace aicpu::lib_impl
#endif
