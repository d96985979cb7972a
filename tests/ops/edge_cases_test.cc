// Inputs that other libraries have got wrong, each with its right value. Those that must fail are in errors_test.cc.
#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>

#include "support/generators.h"
#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

constexpr int64_t kMax = INT64_MAX;

void ExpectScatter(DataType dtype, const std::string& reduction, const std::vector<double>& data,
                   const std::vector<int64_t>& indices, const std::vector<double>& updates,
                   const std::vector<double>& y) {
  ExpectResult(
      {ops::kScatterElements, {Reals(dtype, data), Ints(DT_INT64, indices), Reals(dtype, updates)}, 0, reduction},
      {Reals(dtype, y)});
}

TEST(ScatterEdges, NanWinsInAnyOrder) {
  for (DataType dtype : kFloatTypes) {
    for (const char* reduction : {"min", "max"})
      ExpectScatter(dtype, reduction, {1, 1}, {0, 0, 1, 1}, {NAN, 4, -4, NAN}, {NAN, NAN});
  }
}

TEST(ScatterEdges, TiesKeepTheCell) {
  for (DataType dtype : kFloatTypes) {
    for (const char* reduction : {"min", "max"})
      ExpectScatter(dtype, reduction, {0.0, -0.0}, {0, 1}, {-0.0, 0.0}, {0.0, -0.0});
  }
}

TEST(ScatterEdges, HalvesAccumulateInFloat) {
  ExpectScatter(DT_FLOAT16, "add", {0}, std::vector<int64_t>(3000, 0), std::vector<double>(3000, 1), {3000});
}

TEST(ScatterEdges, Reductions) {
  ExpectScatter(DT_BFLOAT16, "max", {1, 5}, {0, 1}, {3, 3}, {3, 5});
  ExpectScatter(DT_FLOAT, "mul", {2, 3}, {1, 1}, {4, 5}, {2, 60});
  ExpectScatter(DT_FLOAT, "add", {0, 0}, {0, 1, 0, 1, 0}, {1, 2, 3, 4, 5}, {9, 6});
}

TEST(ScatterEdges, LastWins) { ExpectScatter(DT_FLOAT, "none", {0, 0, 0}, {2, 0, 2, 2}, {5, 6, 7, 8}, {6, 0, 8}); }
TEST(ScatterEdges, NegativeIndices) { ExpectScatter(DT_FLOAT, "none", {0, 0, 0, 0}, {-1, -4}, {7, 8}, {8, 0, 0, 7}); }
TEST(ScatterEdges, NoUpdates) { ExpectScatter(DT_FLOAT, "none", {1, 2}, {}, {}, {1, 2}); }

TEST(ScatterEdges, ComplexProductsDoNotRecoverInfinities) {
  const auto complex = [](double real, double imag) { return Reals(DT_COMPLEX64, {real, imag}, Dims{1}); };
  ExpectResult({ops::kScatterElements, {complex(INFINITY, INFINITY), Ints(DT_INT32, {0}), complex(1, 0)}, 0, "mul"},
               {complex(NAN, NAN)});
}

TEST(ScatterEdges, ALiteralIsNotABool) {
  const Prepared prepared({ops::kScatterElements, {Reals(DT_FLOAT, {1}), Ints(DT_INT32, {0}), Reals(DT_FLOAT, {2})}},
                          {Value(DT_FLOAT, {1})});
  NodeDefBuilder(&prepared.node(), "node", ops::kScatterElements).Attr("reduction", "add");
  ASSERT_EQ(prepared.Run(), KERNEL_STATUS_OK);
  EXPECT_TRUE(prepared.OutputsAre({Reals(DT_FLOAT, {3})}));
}

Case Ramp(const Value& ends, int64_t num) {
  Value start(ends.dtype, {}), stop(ends.dtype, {1});
  start.bytes.assign(ends.bytes.begin(), ends.bytes.begin() + ends.width());
  stop.bytes.assign(ends.bytes.begin() + ends.width(), ends.bytes.end());
  return {ops::kLinSpace, {start, stop, Ints(DT_INT64, {num})}};
}

Value ResultOf(const Case& call) {
  Value result(call.inputs[0].dtype, {call.inputs[2].Int(0)});
  const Prepared prepared(call, {result});
  EXPECT_EQ(prepared.Run(), KERNEL_STATUS_OK);
  std::copy_n(prepared.buffer(3).data(), result.bytes.size(), result.bytes.begin());
  return result;
}

TEST(LinSpaceEdges, EndsAreExact) {
  EXPECT_EQ(ResultOf(Ramp(Reals(DT_FLOAT, {0, 1}), 42)).Real(41), 1);
  ExpectResult(Ramp(Reals(DT_FLOAT, {-0.0, -0.0}), 2), {Reals(DT_FLOAT, {-0.0, -0.0})});
  ExpectResult(Ramp(Reals(DT_FLOAT, {5, NAN}), 1), {Reals(DT_FLOAT, {5})});
}

TEST(LinSpaceEdges, IntegersAreExact) {
  EXPECT_EQ(ResultOf(Ramp(Ints(DT_INT64, {0, 58}), 15)).Int(7), 29);
  ExpectResult(Ramp(Ints(DT_UINT8, {200, 0}), 3), {Ints(DT_UINT8, {200, 100, 0})});
  ExpectResult(Ramp(Ints(DT_INT64, {0, kMax}), 3), {Ints(DT_INT64, {0, (int64_t{1} << 62) - 1, kMax})});
  ExpectResult(Ramp(Ints(DT_INT8, {-3, 3}), 5), {Ints(DT_INT8, {-3, -1, 0, 1, 3})});
}

TEST(LinSpaceEdges, TheSpanOverflows) {
  constexpr double kStop = 1.5e308;
  const Value result = ResultOf(Ramp(Reals(DT_DOUBLE, {-kStop, kStop}), 5));
  for (int i = 0; i < 5; ++i) EXPECT_DOUBLE_EQ(result.Real(i), (i - 2) * 0.5 * kStop);
}

TEST(LinSpaceEdges, NonFiniteEnds) {
  ExpectResult(Ramp(Reals(DT_FLOAT, {INFINITY, INFINITY}), 4), {Reals(DT_FLOAT, std::vector<double>(4, INFINITY))});
  ExpectResult(Ramp(Reals(DT_FLOAT, {0, INFINITY}), 3), {Reals(DT_FLOAT, {0, INFINITY, INFINITY})});
  ExpectResult(Ramp(Reals(DT_FLOAT, {INFINITY, 0}), 3), {Reals(DT_FLOAT, {INFINITY, NAN, 0})});
}

TEST(LinSpaceEdges, HalvesDoNotCountInHalf) {
  const Value result = ResultOf(Ramp(Reals(DT_FLOAT16, {0, 1}), 70000));
  std::set<double> values;
  for (int64_t i = 0; i < 70000; ++i) values.insert(result.Real(i));
  EXPECT_EQ(values.size(), 7239U);
}

template <typename T>
void ExpectAccurateAndMonotonic(const Value& ends, int64_t num, int ulps, int64_t stride = 1) {
  const Value result = ResultOf(Ramp(ends, num));
  const long double start = ends.Get<T>(0), stop = ends.Get<T>(1);
  const auto larger = static_cast<T>(std::max(std::abs(start), std::abs(stop)));
  const long double ulp = larger == 0 ? 0
                                      : std::max(larger - std::nextafter(larger, T{0}),
                                                 std::ldexp(std::numeric_limits<T>::epsilon(), std::ilogb(larger)));
  for (int64_t i = num - 1; i > 0; i -= num - i < 100 ? 1 : stride) {
    const T value = result.Get<T>(i), before = result.Get<T>(i - 1);
    ASSERT_LE(std::abs(value - (start + (stop - start) * i / (num - 1))), ulps * ulp)
        << start << " " << stop << " " << i;
    ASSERT_TRUE(start < stop ? before <= value : before >= value) << start << " " << stop << " " << i;
  }
}

TEST(LinSpaceEdges, FiniteEndsGiveAnAccurateMonotonicRamp) {
  Random random(1);
  for (int i = 0; i < 600 && !HasFailure(); ++i) {
    const bool wide = i % 2 == 0;
    const double scale =
        random.Pick<double>({1, wide ? DBL_MAX : FLT_MAX, wide ? 1e-306 : 1e-36, wide ? 1e-321 : 1e-43});
    const auto end = [&] { return static_cast<double>(random.Between(-999999, 999999)) / 1e6 * scale; };
    const double start = end();
    const Value ends = Reals(wide ? DT_DOUBLE : DT_FLOAT, {start, random.OneIn(4) ? start * 0.999999 : end()});
    (wide ? ExpectAccurateAndMonotonic<double> : ExpectAccurateAndMonotonic<float>)(ends, 1 + random.Size(1000), 5, 1);
  }
}

TEST(LinSpaceEdges, ALongRampDoesNotOvershoot) {
  // Here the formula's last values land past the end.
  constexpr int64_t kNum = 16777301;
  const float step = (0.7F - -3.3F) / static_cast<float>(kNum - 1);
  ASSERT_GT(-3.3F + step * static_cast<float>(kNum - 2), 0.7F);
  ExpectAccurateAndMonotonic<float>(Reals(DT_FLOAT, {-3.3F, 0.7F}), kNum, 9, 1009);
}

TEST(RepeatEdges, EmptyAndScalar) {
  ExpectResult({ops::kRepeatInterleave, {Value(DT_FLOAT, {2, 0}), Ints(DT_INT32, {4})}, 1}, {Value(DT_FLOAT, {2, 0})});
  ExpectResult({ops::kRepeatInterleave, {Value(DT_FLOAT, {0}), Ints(DT_INT32, {})}, 0}, {Value(DT_FLOAT, {0})});
  ExpectResult({ops::kRepeatInterleave, {Ints(DT_INT32, {9}, Dims{}), Ints(DT_INT32, {2})}}, {Ints(DT_INT32, {9, 9})});
}

TEST(ReshapeEdges, FlatPositionPast32Bits) {
  ExpectResult(
      {ops::kSparseReshape,
       {Ints(DT_INT32, {69999, 69999}, Dims{1, 2}), Ints(DT_INT32, {70000, 70000}), Ints(DT_INT32, {35000, -1})}},
      {Ints(DT_INT32, {34999, 139999}, Dims{1, 2}), Ints(DT_INT32, {35000, 140000})});
}

TEST(ReshapeEdges, AZeroMakesAnySizeZero) {
  ExpectResult({ops::kSparseReshape,
                {Value(DT_INT64, {0, 3}), Ints(DT_INT64, {kMax, kMax, 0}), Ints(DT_INT64, {kMax, -1, kMax})}},
               {Value(DT_INT64, {0, 3}), Ints(DT_INT64, {kMax, 0, kMax})});
}

TEST(EmptyTensors, WithHugeDimsReturnAtOnce) {
  const Value empty(DT_FLOAT, {kMax, 0, kMax}), none(DT_INT64, {0});
  ExpectResult({ops::kScatterElements, {empty, Value(DT_INT32, empty.dims), empty}, 2}, {empty});
  ExpectResult({ops::kRepeatInterleave, {empty, Ints(DT_INT64, {kMax})}, 1}, {empty});
  ExpectResult({ops::kRepeatInterleave, {empty, Ints(DT_INT64, {1})}, 0}, {empty});
  ExpectResult({ops::kRepeatInterleave, {empty, Ints(DT_INT64, {kMax})}}, {Value(DT_FLOAT, {0})});
  ExpectResult({ops::kSparseReshape, {Value(DT_INT64, {kMax, 0}), none, none}}, {Value(DT_INT64, {kMax, 0}), none});
}

TEST(FloatMode, EveryShardRoundsAsTheCallerDoes) {
  Random random(2);
  const Case call = MakeScatter(random, {{64, 50}, {64, 2000}, 1}, DT_FLOAT, "add");
  const std::vector<Value> nearest = Reference(call).value();
  std::fesetround(FE_UPWARD);
  const std::vector<Value> upward = Reference(call).value();
  ExpectResult(call, upward);
  std::fesetround(FE_TONEAREST);
  EXPECT_NE(upward[0].bytes, nearest[0].bytes);
}

}  // namespace
}  // namespace aicpu::test
