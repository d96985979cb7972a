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

TEST(Scatter, AnIntegerMeanIsExactAndRoundsDown) {
  const auto expect = [](DataType dtype, int64_t cell, const Dims& updates, int64_t mean) {
    ExpectResult(Scatter(Ints(dtype, {cell}), Dims(updates.size()), Ints(dtype, updates), "mean", true),
                 {Ints(dtype, {mean})});
  };
  expect(DT_UINT8, 200, {100}, 150);
  expect(DT_INT8, -1, {0, 0}, -1);
  expect(DT_INT8, -128, Dims(300, -128), -128);
  expect(DT_UINT16, 65535, Dims(70000, 65535), 65535);
  expect(DT_INT32, 1700000000, {1700000003}, 1700000001);
  expect(DT_UINT32, 4294967295, {4294967295, 4294967294}, 4294967294);
  expect(DT_INT64, INT64_MAX, {INT64_MAX, INT64_MAX - 1}, INT64_MAX - 1);
  expect(DT_INT64, INT64_MIN, Dims(999, INT64_MIN + 1), INT64_MIN);
  expect(DT_UINT64, -1, {-3}, -2);  // 2^64 - 2
}

// The mean of so many copies of one value, which are expanded from it.
template <typename T>
T MeanOfCopies(DataType dtype, T value, int64_t count) {
  const int32_t index = 0;
  T mean = {};
  EXPECT_EQ(RunOp(ops::kScatterElements, {{dtype, &value, {1}}, {&index, {count}, {0}}, {dtype, &value, {count}, {0}}},
                  {{dtype, &mean, {1}}}, {{"reduction", "mean"}}),
            KERNEL_STATUS_OK);
  return mean;
}

TEST(Scatter, AMeanOfFloatsDoesNotDrift) {
  EXPECT_EQ(MeanOfCopies(DT_FLOAT, 293.15F, 1000000), 293.15F);
  EXPECT_EQ(MeanOfCopies(DT_FLOAT, 1.0F, 20000000), 1.0F);
  EXPECT_EQ(MeanOfCopies(DT_FLOAT, 3e38F, 1000), 3e38F);
  for (DataType dtype : {DT_FLOAT16, DT_BFLOAT16}) EXPECT_EQ(MeanOfCopies<uint16_t>(dtype, 0x4393, 1000000), 0x4393);
}

TEST(Scatter, AMeanOfHalvesIsRoundedOnce) {
  // Each mean lies just above a tie, by less than float32 can tell.
  ExpectResult(Scatter(Reals(DT_FLOAT16, {4}), {0, 0, 0}, Reals(DT_FLOAT16, {0x1p-9, 0x1p-24, 0}), "mean", true),
               {Reals(DT_FLOAT16, {1 + 0x1p-10})});
  ExpectResult(Scatter(Reals(DT_BFLOAT16, {4}), {0, 0, 0}, Reals(DT_BFLOAT16, {0x1p-6, 0x1p-40, 0}), "mean", true),
               {Reals(DT_BFLOAT16, {1 + 0x1p-7})});
}

TEST(Scatter, AHostCanHaveNegativeIndicesRefused) {
  for (int64_t count : {4, 4000}) {
    std::vector<int32_t> indices(count);
    indices[3] = -1;
    float data[2] = {};
    const float one = 1;
    CallOptions options;
    options.negative_indices = false;
    EXPECT_EQ(RunOpWith(options, ops::kScatterElements, {{data, {2}}, {indices.data(), {count}}, {&one, {count}, {0}}},
                        {{data, {2}}}),
              KERNEL_STATUS_PARAM_INVALID);
    EXPECT_EQ(LastErrorMessage(), "ScatterElements: indices[3] = -1 is outside [0, 1], the range of axis 0");
    EXPECT_EQ(data[0], 0);

    // Without the pass that checks them first, the loops must find it themselves.
    options.keep_data_on_failure = false;
    EXPECT_EQ(RunOpWith(options, ops::kScatterElements, {{data, {2}}, {indices.data(), {count}}, {&one, {count}, {0}}},
                        {{data, {2}}}),
              KERNEL_STATUS_PARAM_INVALID);
    EXPECT_EQ(data[1], 0);
  }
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
  for (DataType dtype : {DT_FLOAT16, DT_BFLOAT16, DT_FLOAT}) {
    Value all(dtype, {65536});
    for (int64_t i = 0; i < all.size(); ++i) all.SetInt(i, dtype == DT_FLOAT ? i << 16 : i);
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
