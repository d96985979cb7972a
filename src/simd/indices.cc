#include "simd/indices.h"

#include <algorithm>

#include "simd/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/indices.cc"
#include "simd/for_each_isa.h"

HWY_BEFORE_NAMESPACE();
namespace aicpu::lib_impl::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
bool InRange(const T* values, int64_t count, T least, T greatest) {
  const hn::ScalableTag<T> d;
  const int64_t lanes = hn::Lanes(d);
  auto outside = hn::Zero(d);
  int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    PrefetchLine(AddressOf(values + i) + kReadAhead);
    const auto v = hn::LoadU(d, values + i);
    outside =
        hn::Or(outside, hn::VecFromMask(d, hn::Or(hn::Lt(v, hn::Set(d, least)), hn::Gt(v, hn::Set(d, greatest)))));
  }
  for (; i < count; ++i) {
    if (values[i] < least || values[i] > greatest) return false;
  }
  return hn::AllTrue(d, hn::Eq(outside, hn::Zero(d)));
}

bool AllInRange(Indices values, int64_t count, int64_t least, int64_t greatest) {
  if (values.width() == 8) return InRange(reinterpret_cast<const int64_t*>(values.data()), count, least, greatest);
  return InRange(reinterpret_cast<const int32_t*>(values.data()), count,
                 static_cast<int32_t>(std::max<int64_t>(least, INT32_MIN)),
                 static_cast<int32_t>(std::min<int64_t>(greatest, INT32_MAX)));
}

template <typename T>
bool IsConstant(const T* values, int64_t count) {
  const hn::CappedTag<T, kLeastScannedRow> d;
  const int64_t lanes = hn::Lanes(d);
  const auto first = hn::Set(d, values[0]);
  auto differences = hn::Xor(first, hn::LoadU(d, values + count - lanes));
  HWY_UNROLL(4)
  for (int64_t i = 0; i + lanes < count; i += lanes) {
    PrefetchLine(AddressOf(values + i) + kReadAhead);
    differences = hn::Or(differences, hn::Xor(first, hn::LoadU(d, values + i)));
  }
  return hn::AllTrue(d, hn::Eq(differences, hn::Zero(d)));
}

bool RowsAreConstant(Indices values, int64_t rows, int64_t pitch, int64_t columns) {
  return values.Visit([=](const auto* typed) HWY_ATTR {
    int64_t row = 0;
    while (row < rows && IsConstant(typed + row * pitch, columns)) ++row;
    return row == rows;
  });
}

// The sum, in a loop that the compiler vectorizes. No value exceeds the OR of them all, which almost always proves that
// the sum did not wrap. Returns -1 where it does not prove that.
template <typename T>
int64_t QuickSum(const T* values, int64_t count) {
  uint64_t wrapping_sum = 0;
  T bits = 0;
  for (int64_t i = 0; i < count; ++i) {
    wrapping_sum += values[i];
    bits |= values[i];
  }
  int64_t bound = 0;
  return bits < 0 || __builtin_mul_overflow(int64_t{bits}, count, &bound) ? -1 : static_cast<int64_t>(wrapping_sum);
}

int64_t SumOfCounts(Indices values, int64_t count) {
  int64_t sum =
      values.step() == 1 ? values.Visit([count](const auto* typed) HWY_ATTR { return QuickSum(typed, count); }) : -1;
  if (sum >= 0) return sum;
  sum = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (values[i] < 0 || __builtin_add_overflow(sum, values[i], &sum)) return -1;
  }
  return sum;
}

}  // namespace
}  // namespace aicpu::lib_impl::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aicpu::lib_impl {

bool AllInRange(Indices values, int64_t count, int64_t least, int64_t greatest) {
  return AICPU_ACTIVE(AllInRange)(values, count, least, greatest);
}

bool RowsAreConstant(Indices values, int64_t rows, int64_t pitch, int64_t columns) {
  return AICPU_ACTIVE(RowsAreConstant)(values, rows, pitch, columns);
}

int64_t SumOfCounts(Indices values, int64_t count) { return AICPU_ACTIVE(SumOfCounts)(values, count); }

}  // namespace aicpu::lib_impl
#endif
