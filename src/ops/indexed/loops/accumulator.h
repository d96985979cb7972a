// Where a reduction keeps its partial results. Most work on the elements of y themselves. Means, and sums and products
// of halves, need more room than that: they load each element into a wide cell, reduce there, and finish the cell into
// an element. This is the only place where a scatter's types are chosen; everything outside the loops moves bytes.
#pragma once

#include <cstring>

#include "ops/indexed/loops/reducers.h"

namespace aicpu::lib_impl::scatter {

// An accumulator type names its reducer, and says
//   kWide    whether its cells are apart from y. It then has Load(number) and Finish(cell, count of terms).
//   kCounts  whether Finish needs that count.
//   kHalves  whether the elements are halves, which it sees as float32.
template <typename R>
struct InElements {
  using Reducer = R;
  static constexpr bool kWide = false, kCounts = false, kHalves = false;
};

template <typename R>
struct InFloats {
  using Reducer = R;
  static constexpr bool kWide = true, kCounts = false, kHalves = true;
  static float Load(float number) { return number; }
  static float Finish(float cell, double /*count*/) { return cell; }
};

// An integer Sum must hold 2^40 terms, the most that a call can have.
template <typename Sum, typename T>
struct Mean {
  using Reducer = WideAdd<Sum, T>;
  static constexpr bool kWide = true, kCounts = true, kHalves = false;
  static Sum Load(T number) { return number; }  // NOLINT(bugprone-signed-char-misuse): it is a number
  static T Finish(Sum sum, double count) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(sum / count);
    } else {
      // Doubles divide faster, and give a sum that they hold exactly its quotient or the whole number above.
      constexpr int64_t kMostExact = int64_t{1} << 53;
      const auto divisor = static_cast<int64_t>(count);
      if (sum < -kMostExact || sum > kMostExact) return RoundedDown<Sum>(sum / divisor, divisor, sum);
      const auto small_sum = static_cast<int64_t>(sum);
      return RoundedDown<int64_t>(static_cast<int64_t>(static_cast<double>(small_sum) / count), divisor, small_sum);
    }
  }

 private:
  template <typename Integer>
  static T RoundedDown(Integer quotient, Integer divisor, Integer sum) {
    return static_cast<T>(quotient * divisor > sum ? quotient - 1 : quotient);
  }
};

struct MeanOfHalves : Mean<double, float> {
  static constexpr bool kHalves = true;
  // The mean is rounded to a half next, so it must not be rounded here too. It keeps 14 bits, the last of which is set
  // if any lower bit was. Those round to the same half as all the bits would, and float32 holds them exactly.
  static float Finish(double sum, double count) {
    constexpr uint64_t kLowBits = (uint64_t{1} << 39) - 1;
    double mean = sum / count;
    uint64_t bits = 0;
    std::memcpy(&bits, &mean, sizeof(bits));
    bits = (bits | ((bits & kLowBits) + kLowBits)) & ~kLowBits;
    std::memcpy(&mean, &bits, sizeof(bits));
    return static_cast<float>(mean);
  }
};

// Calls `visit` with the accumulator type of this dtype and reduction.
template <typename Visitor>
auto VisitAccumulator(DataType dtype, Reduction reduction, const Visitor& visit) {
  __extension__ using Int128 = __int128;
  if (kHalfTypes.Has(dtype)) {
    if (reduction == Reduction::kAdd) return visit(InFloats<Add<float>>());
    if (reduction == Reduction::kMul) return visit(InFloats<Multiply<float>>());
    if (reduction == Reduction::kMean) return visit(MeanOfHalves());
  }
  if (reduction != Reduction::kMean) {
    return VisitReducer(dtype, reduction, [&](auto reducer) { return visit(InElements<decltype(reducer)>()); });
  }
  return VisitNumber(dtype, [&](auto number) {
    using T = decltype(number);
    using IntegerSum = std::conditional_t<sizeof(T) <= 2, int64_t, Int128>;
    return visit(Mean<std::conditional_t<std::is_floating_point_v<T>, double, IntegerSum>, T>());
  });
}

// How many updates some cells have had. Counts are doubles, which vectors can divide by, and exact up to 2^53.
struct Counts {
  const double* values;
  int64_t cells_each;  // how many neighbouring cells share one count
  bool include_self;   // whether a cell's old value is one more term
};

// An accumulator type, for the code that is not compiled once for each.
struct Accumulator {
  int64_t cell_bytes;
  const void* identity;
  bool wide;
  bool counts;
  bool halves;
  // These two are for wide cells, and work on runs of them. An element whose cell has had no update keeps its bits.
  void (*load)(DataType dtype, const void* elements, int64_t count, void* cells);
  void (*finish)(DataType dtype, const void* cells, const Counts& counts, int64_t count, void* elements);
};
Accumulator AccumulatorFor(DataType dtype, Reduction reduction);

}  // namespace aicpu::lib_impl::scatter
