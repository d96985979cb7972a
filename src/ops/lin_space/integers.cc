// The vector loop of a ramp of integers. A table holds the first multiples of the step, so a value takes a comparison
// and two additions.
#include <algorithm>
#include <type_traits>

#include "ops/lin_space/ramp.h"
#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/lin_space/integers.cc"
#define AICPU_GAINS_FROM_AVX512
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE {
namespace {

constexpr int64_t kBlock = 128;

// A number of the ramp, or a distance along it. T is unsigned, and wraps.
template <typename T, typename Remainder>
struct Number {
  bool IsNegative() const { return static_cast<std::make_signed_t<T>>(floor) < 0; }

  T floor;
  Remainder remainder;
};

// The multiples of a ramp's step, up to a block's.
template <typename T, typename Remainder>
class Multiples {
 public:
  using N = Number<T, Remainder>;

  explicit Multiples(const IntegerRamp& ramp) : intervals_(static_cast<Remainder>(ramp.intervals)) {
    const N step = {static_cast<T>(ramp.step.floor), static_cast<Remainder>(ramp.step.remainder)};
    Set(0, {0, 0});
    for (int64_t known = 1; known < kBlock; known *= 2) {
      const N next = After(step, known - 1);
      for (int64_t i = 0; i < known; ++i) Set(known + i, After(next, i));
    }
    Set(kBlock, After(step, kBlock - 1));
  }

  N After(N from, int64_t steps) const { return Sum(from, {floors_[steps], remainders_[steps]}); }
  // The floor of this number is the ceiling of `number`.
  N Raised(N number) const { return Sum(number, {0, static_cast<Remainder>(intervals_ - 1)}); }

  // Writes the floors of After(from, i). The compiler vectorizes this.
  HWY_INLINE void WriteFloors(N from, int64_t count, T* HWY_RESTRICT out) const {
    const Remainder room = intervals_ - 1 - from.remainder;
    for (int64_t i = 0; i < count; ++i) out[i] = static_cast<T>(from.floor + floors_[i] + (remainders_[i] > room));
  }

 private:
  void Set(int64_t steps, N multiple) {
    floors_[steps] = multiple.floor;
    remainders_[steps] = multiple.remainder;
  }

  N Sum(N a, N b) const {
    const Remainder excess = a.remainder - (intervals_ - b.remainder);
    return {static_cast<T>(a.floor + b.floor + (excess >= 0)), excess >= 0 ? excess : excess + intervals_};
  }

  Remainder intervals_;
  alignas(kCacheLine) T floors_[kBlock + 1];
  alignas(kCacheLine) Remainder remainders_[kBlock + 1];
};

template <typename Remainder, typename T>
void FillBlocks(const IntegerRamp& ramp, int64_t first, int64_t count, T* out, bool prefetch) {
  const Multiples<T, Remainder> multiples(ramp);
  const IntegerRamp::Rational start = ramp.Advance(ramp.start, first);
  Number<T, Remainder> from = {static_cast<T>(start.floor), static_cast<Remainder>(start.remainder)};
  const bool is_signed = ramp.is_signed;
  for (int64_t size = 0; count > 0; count -= size, out += size, from = multiples.After(from, size)) {
    size = std::min<int64_t>(count, kBlock - AddressOf(out) % kCacheLine / sizeof(T));  // the next begins a line
    for (size_t byte = 0; prefetch && byte < kBlock * sizeof(T); byte += kCacheLine) {
      PrefetchLine(AddressOf(out) + byte + kReadAhead);
    }
    // Truncation takes the ceiling of a negative number, so a block keeps to one sign.
    while (is_signed && from.IsNegative() != multiples.After(from, size - 1).IsNegative()) size /= 2;
    const auto rounded = is_signed && from.IsNegative() ? multiples.Raised(from) : from;
    if (size == kBlock) {
      multiples.WriteFloors(rounded, kBlock, out);  // unrolled
    } else {
      multiples.WriteFloors(rounded, size, out);
    }
  }
}

// Narrow remainders fill more lanes, unless the values are wide anyway.
template <typename T>
void FillAs(const IntegerRamp& ramp, int64_t first, int64_t count, T* out, bool prefetch) {
  if constexpr (sizeof(T) < 8) {
    if (ramp.intervals <= INT32_MAX) return FillBlocks<int32_t>(ramp, first, count, out, prefetch);
  }
  FillBlocks<int64_t>(ramp, first, count, out, prefetch);
}

void Fill(const IntegerRamp& ramp, int64_t first, int64_t count, void* out, Stores stores) {
  const bool prefetch = stores != Stores::kCached;
  switch (ramp.width) {
    case 1:
      return FillAs(ramp, first, count, static_cast<uint8_t*>(out), prefetch);
    case 2:
      return FillAs(ramp, first, count, static_cast<uint16_t*>(out), prefetch);
    case 4:
      return FillAs(ramp, first, count, static_cast<uint32_t*>(out), prefetch);
    default:
      return FillAs(ramp, first, count, static_cast<uint64_t*>(out), prefetch);
  }
}

}  // namespace
}  // namespace aicpu::lib_impl::lin_space::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl::lin_space {

IntegerRamp::IntegerRamp(uint64_t first, uint64_t last, int64_t num, DataType dtype)
    : start(first), intervals(num - 1), width(InfoOf(dtype).width), is_signed(kSignedTypes.Has(dtype)) {
  const bool falls = is_signed ? static_cast<int64_t>(last) < static_cast<int64_t>(first) : last < first;
  const uint64_t distance = falls ? first - last : last - first;
  const uint64_t whole = distance / intervals;
  const uint64_t part = distance % intervals;
  step = !falls ? Rational{whole, part} : part == 0 ? Rational{-whole, 0} : Rational{-whole - 1, intervals - part};
}

void IntegerRamp::Fill(int64_t first, int64_t count, char* out, Stores stores) const {
  AICPU_ACTIVE(Fill)(*this, first, count, out, stores);
}

}  // namespace aicpu::lib_impl::lin_space
#endif
