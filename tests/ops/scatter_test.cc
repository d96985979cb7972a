// ScatterElements' mean, include_self, halves and odd shapes, by values worked out by hand.
#include <cfenv>
#include <cmath>

#include "support/harness.h"

namespace aicpu::test {
namespace {

Case Scatter(const Value& data, const Dims& indices, const Value& updates, const char* reduction, bool include_self) {
  return {ops::kScatterElements, {data, Ints(DT_INT64, indices), updates}, 0, reduction, include_self};
}

TEST(Scatter, WithoutSelfOnlyCellsThatGetUpdatesForget) {
  const Value data = Reals(DT_FLOAT, {NAN, 5, -7}), updates = Reals(DT_FLOAT, {2, 3, -4});
  const auto expect = [&](const char* reduction, double first, double last) {
    ExpectResult(Scatter(data, {0, 0, 2}, updates, reduction, false), {Reals(DT_FLOAT, {first, 5, last})});
  };
  expect("none", 3, -4);
  expect("add", 5, -4);
  expect("mul", 6, -4);
  expect("min", 2, -4);
  expect("max", 3, -4);
  expect("mean", 2.5, -4);
}

TEST(Scatter, AnIntegerMeanWrapsAndRoundsDown) {
  ExpectResult(Scatter(Ints(DT_INT8, {100, -1, 9}), {0, 1, 1}, Ints(DT_INT8, {100, 0, 0}), "mean", true),
               {Ints(DT_INT8, {-28, -1, 9})});
  ExpectResult(Scatter(Ints(DT_UINT64, {-2}), {0}, Ints(DT_UINT64, {0}), "mean", true), {Ints(DT_UINT64, {INT64_MAX})});
  ExpectResult(Scatter(Ints(DT_INT64, {INT64_MIN}), {0}, Ints(DT_INT64, {1}), "mean", true),
               {Ints(DT_INT64, {INT64_MIN / 2})});
}

TEST(Scatter, AMeansCountIsExactWhateverTheDtype) {
  constexpr int64_t kCount = 2049;  // which neither dtype holds
  Value ones(DT_FLOAT16, {kCount}), bytes(DT_INT8, {kCount});
  for (int64_t i = 0; i < kCount; ++i) ones.SetReal(i, 1);
  bytes.SetInt(0, 100);
  ExpectResult(Scatter(Reals(DT_FLOAT16, {9}), Dims(kCount), ones, "mean", false), {Reals(DT_FLOAT16, {1})});
  ExpectResult(Scatter(Ints(DT_INT8, {9}), Dims(kCount), bytes, "mean", false), {Ints(DT_INT8, {0})});
}

TEST(Scatter, CellsThatGetNoUpdateKeepTheirBits) {
  for (DataType dtype : {DT_FLOAT16, DT_BFLOAT16}) {
    Value all(dtype, {65536});
    for (int64_t i = 0; i < all.size(); ++i) all.SetInt(i, i);
    for (const char* reduction : {"add", "mul", "mean", "max"}) {
      for (int64_t count : {3, 50000}) {  // the updates are sorted, or all the cells are widened
        const Prepared call(Scatter(all, Dims(count), Value(dtype, {count}), reduction, true), {all});
        ASSERT_EQ(call.Run(), KERNEL_STATUS_OK);
        EXPECT_EQ(std::memcmp(call.output(0).GetData(), all.bytes.data(), all.bytes.size()), 0) << reduction << count;
      }
    }
  }
}

TEST(Scatter, HalvesRoundToNearestInAnyRoundingMode) {
  for (DataType dtype : {DT_FLOAT16, DT_BFLOAT16}) {
    // Each sum is exact in float32, and lies a quarter or three quarters of the way to the next half.
    const double ulp = dtype == DT_FLOAT16 ? 0x1p-10 : 0x1p-7;
    Value data(dtype, {1, 70}), updates = data, expected = data;
    for (int64_t i = 0; i < data.size(); ++i) {
      data.SetReal(i, 1);
      updates.SetReal(i, (i % 2 == 0 ? 0.25 : 0.75) * ulp);
      expected.SetReal(i, i % 2 == 0 ? 1 : 1 + ulp);
    }
    for (int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
      const Prepared call({ops::kScatterElements, {data, Value(DT_INT32, {1, 70}), updates}, 0, "add"}, {data});
      std::fesetround(mode);
      const uint32_t status = call.Run();
      std::fesetround(FE_TONEAREST);
      EXPECT_EQ(status, KERNEL_STATUS_OK);
      EXPECT_TRUE(call.OutputsAre({expected}));
    }
  }
}

TEST(Scatter, RankZeroCountsAsShapeOne) {
  const Value one_index = Ints(DT_INT32, {1}, Dims{}), one_update = Ints(DT_INT8, {7}, Dims{});
  ExpectResult({ops::kScatterElements, {Ints(DT_INT8, {1, 2}), one_index, one_update}}, {Ints(DT_INT8, {1, 7})});
  ExpectResult({ops::kScatterElements, {Ints(DT_INT8, {1, 2}), one_index, Ints(DT_INT8, {7, 8})}},
               {Ints(DT_INT8, {1, 7})});
  ExpectResult({ops::kScatterElements, {one_update, Ints(DT_INT32, {0, -1}), Ints(DT_INT8, {1, 2})}, 0, "add"},
               {Ints(DT_INT8, {10}, Dims{})});
}

TEST(Scatter, EmptyIndicesMayHaveAnyShape) {
  const Value data = Ints(DT_INT8, {1, 2, 3, 4, 5, 6}, Dims{2, 3});
  for (const Dims& dims : {Dims{0, 5}, {9, 0}, {0}}) {
    ExpectResult({ops::kScatterElements, {data, Value(DT_INT64, dims), Value(DT_INT8, {0, 1})}}, {data});
  }
}

}  // namespace
}  // namespace aicpu::test
