// Views: what is refused, what is not, and what users' kernels see of them. Random ones are in properties_test.cc.
#include <numeric>

#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

std::string MessageOf(uint32_t status) {
  return status == KERNEL_STATUS_OK ? "" : status == KERNEL_STATUS_PARAM_INVALID ? LastErrorMessage() : "inner error";
}

// y = x.
std::string CopyView(const InputTensor& x, const OutputTensor& y) {
  const int64_t once = 1;
  return MessageOf(RunOp(ops::kRepeatInterleave, {x, {&once, {}}}, {y}, {{"axis", 0}}));
}

TEST(Views, AreWrittenInBraces) {
  float table[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  const uint8_t row = 1;
  const float ten = 10;
  // The last column and the second, transposed and in place.
  ASSERT_EQ(RunOp(ops::kScatterElements,
                  {{&table[0][3], {2, 2}, {-2, 4}}, {&row, {2, 3}, {0, 0}}, {DT_FLOAT, &ten, {2, 3}, {0, 0}}},
                  {{&table[0][3], {2, 2}, {-2, 4}}}, {{"axis", 1}, {"reduction", "add"}}),
            KERNEL_STATUS_OK);
  EXPECT_EQ(std::vector(table[0], table[0] + 4), (std::vector<float>{1, 2, 3, 4}));
  EXPECT_EQ(std::vector(table[1], table[1] + 4), (std::vector<float>{5, 36, 7, 38}));
}

TEST(Views, BadStridesAreRefused) {
  int32_t x[12] = {}, y[12];
  EXPECT_EQ(CopyView({x, {2, 3}, {1}}, {y, {2, 3}}),
            "RepeatInterleave: x has strides [1], but must have one for each dim of its shape [2, 3]");
  EXPECT_EQ(CopyView({x, {0}}, {y, {0}, {1, 1}}),
            "RepeatInterleave: y has strides [1, 1], but must have one for each dim of its shape [0]");
  for (int64_t stride : {INT64_MAX, INT64_MIN, int64_t{1} << 60}) {
    EXPECT_EQ(CopyView({x, {3}, {stride}}, {y, {3}}), "RepeatInterleave: x has shape [3] and strides [" +
                                                          std::to_string(stride) +
                                                          "], whose extent in bytes overflows int64");
  }
  EXPECT_EQ(
      CopyView({x, {2}}, {y, {2}, {-(int64_t{1} << 60)}}),
      "RepeatInterleave: y has shape [2] and strides [-1152921504606846976], whose extent overflows the address space");
  EXPECT_EQ(CopyView({x, {2, 3}}, {y, {2, 3}, {0, 1}}),
            "RepeatInterleave: y has shape [2, 3] and strides [0, 1], so it overlaps itself");
  EXPECT_EQ(CopyView({x, {2, 3}}, {y, {2, 3}, {2, -1}}),
            "RepeatInterleave: y has shape [2, 3] and strides [2, -1], so it overlaps itself, or its dims interleave "
            "so that it may");
  EXPECT_EQ(CopyView({x, {0, 3}, {INT64_MAX, INT64_MIN}}, {y, {0, 3}, {0, 0}}), "")
      << "an empty tensor's strides mean nothing";

  std::vector<TensorSpec> specs;
  EXPECT_EQ(MessageOf(InferOp(ops::kInvertPermutation, {{DT_INT32, nullptr, {-1}, {2}}}, {}, &specs)), "");
  EXPECT_EQ(MessageOf(InferOp(ops::kInvertPermutation, {{DT_INT32, nullptr, {4}, {2, 1}}}, {}, &specs)),
            "InvertPermutation: x has strides [2, 1], but must have one for each dim of its shape [4]");
}

TEST(Views, AnExpandedCountThatOverflowsIsRefusedAtOnce) {
  const int64_t count = 1 << 24, length = int64_t{1} << 40;
  std::vector<TensorSpec> specs;
  EXPECT_EQ(
      MessageOf(InferOp(ops::kRepeatInterleave, {{DT_INT8, nullptr, {length}}, {&count, {length}, {0}}}, {}, &specs)),
      "RepeatInterleave: repeats[549755813887] = 16777216 makes the sum of the counts overflow int64");
}

TEST(Views, InPlaceMeansTheVerySameView) {
  float data[4] = {};
  const int32_t index = 0;
  const float update = 1;
  const auto scatter = [&](const Dims& from, const Dims& to) {
    return MessageOf(RunOp(ops::kScatterElements, {{data, {2, 1, 2}, from}, {&index, {1, 1, 1}}, {&update, {1, 1, 1}}},
                           {{data, {2, 1, 2}, to}}));
  };
  EXPECT_EQ(scatter({1, 7, 2}, {1, 9, 2}), "");
  EXPECT_EQ(scatter({}, {2, 0, 1}), "");
  EXPECT_EQ(scatter({1, 1, 2}, {}), "ScatterElements: y overlaps data in memory, but is not exactly it");
}

// Two slices of one block, stepped and reversed at random, against a count of their cells.
TEST(Views, OverlapIsJudgedExactly) {
  Random random(1);
  std::vector<int16_t> block(7 * 9 * 11);
  int apart = 0;
  for (int i = 0; i < 3000; ++i) {
    const Dims dims = {random.Between(1, 3), random.Between(1, 3), random.Between(1, 4)};
    std::vector<int> uses(block.size());
    const auto slice = [&] {
      OutputTensor view(block.data(), dims, {99, 11, 1});
      int64_t first = 0;
      for (size_t axis = 0; axis < 3; ++axis) {
        const int64_t step = random.Between(1, 3), reach = step * (dims[axis] - 1);
        const bool reversed = random.OneIn(3);
        first += view.strides[axis] *
                 (random.Between(0, std::min<int64_t>(2, 6 + 2 * axis - reach)) + (reversed ? reach : 0));
        view.strides[axis] *= reversed ? -step : step;
      }
      for (int64_t k = 0; k < Product(dims); ++k) {
        ++uses.at(first + k / dims[2] / dims[1] * view.strides[0] + k / dims[2] % dims[1] * view.strides[1] +
                  k % dims[2] * view.strides[2]);
      }
      view.data = &block[first];
      return view;
    };
    const OutputTensor x = slice(), y = slice();
    const bool meet = std::count(uses.begin(), uses.end(), 2) > 0;
    apart += meet ? 0 : 1;
    ASSERT_EQ(CopyView({x.dtype, x.data, x.dims, x.strides}, y),
              meet ? "RepeatInterleave: y overlaps x in memory" : "");
  }
  EXPECT_GT(apart, 500);
  EXPECT_LT(apart, 2500);
}

TEST(Views, LongViewsThatInterleaveAreApart) {
  std::vector<int8_t> block(1 << 20);
  int8_t* at = block.data();
  EXPECT_EQ(CopyView({at, {200000}, {2}}, {at + 1, {200000}, {4}}), "");
  EXPECT_EQ(CopyView({at, {30000, 3}, {16, 1}}, {at + 8, {30000, 3}, {32, 2}}), "");
  EXPECT_EQ(CopyView({at, {200000}, {2}}, {at + 399998, {200000}, {3}}), "RepeatInterleave: y overlaps x in memory");
}

TEST(Views, WhatIsTooHardToTellIsRefused) {
  std::vector<int8_t> block(1 << 21);
  // Sums of these strides leave gaps, and y lies in one.
  Dims strides(28);
  std::iota(strides.begin(), strides.end(), 50000);
  const int64_t none = 0;
  int8_t* y = &block[14 * 50000 + 25000];
  const Dims one(28, 1);
  const std::string message = MessageOf(
      RunOp(ops::kScatterElements, {{y, one}, {&none, one}, {block.data(), Dims(28, 2), strides}}, {{y, one}}));
  EXPECT_EQ(message, "ScatterElements: y may overlap updates in memory: their strides are too tangled to tell");
}

// y[0] = the digits of x, in order; the rest of y is left alone.
class Weigh : public CpuKernel {
  uint32_t Compute(CpuKernelContext& ctx) override {
    const auto* x = static_cast<const int32_t*>(ctx.Input(0)->GetData());
    int32_t sum = 0;
    for (int32_t i = 0; i < ctx.Input(0)->NumElements(); ++i) sum = sum * 10 + x[i];
    *static_cast<int32_t*>(ctx.Output(0)->GetData()) = sum;
    return KERNEL_STATUS_OK;
  }
};
REGISTER_CPU_KERNEL("Weigh", Weigh);

TEST(Views, AUsersKernelWorksOnDenseCopies) {
  std::vector<int32_t> x = {1, 2, 3, 4, 5, 6}, y = {7, 8, 9};
  EXPECT_EQ(MessageOf(RunOp("Weigh", {{x.data(), {3, 2}, {1, 3}}}, {{&y[2], {2}, {-2}}})), "");
  EXPECT_EQ(y, (std::vector{7, 8, 142536}));
  EXPECT_EQ(MessageOf(RunOp("Weigh", {{&x[5], {3}, {-2}}}, {{&x[5], {3}, {-2}}})), "") << "in place";
  EXPECT_EQ(x, (std::vector{1, 2, 3, 4, 5, 642}));
  EXPECT_EQ(MessageOf(RunOp("Weigh", {{x.data(), {3}, {2}}}, {{&x[2], {1}}})),
            "Weigh: output 0 overlaps input 0 in memory, but is not exactly it");
  EXPECT_EQ(MessageOf(RunOp("Weigh", {{x.data(), {3}}}, {{y.data(), {2}, {0}}})),
            "Weigh: output 0 has shape [2] and strides [0], so it overlaps itself");
  EXPECT_EQ(MessageOf(RunOp("Weigh", {{DT_STRING, x.data(), {2}, {2}}}, {{y.data(), {1}}})),
            "Weigh: input 0 has dtype string, which cannot have strides");
}

TEST(Views, LanesThatShareTheirIndices) {
  Random random(31);
  for (int i = 0; i < 200; ++i) {
    const int64_t longest = random.Pick<int64_t>({9, 9, 9, 40, 40, 40, 700, 700, 12000});
    const int64_t lanes = random.Between(7, std::max<int64_t>(12, 9000 / longest));
    const ScatterShape shape{
        {2, lanes, random.Between(longest / 9, longest)}, {2, lanes, random.Between(longest / 9, longest)}, 2};
    Case call = MakeScatter(random, shape, random.Pick<DataType>({DT_INT8, DT_FLOAT16, DT_FLOAT, DT_FLOAT, DT_INT64}),
                            random.Pick<std::string>({"none", "add", "max", "mean"}));
    call.include_self = !random.OneIn(4);
    Value& indices = call.inputs[1];
    for (int64_t k = 0; k < indices.size(); ++k) indices.SetInt(k, indices.Int(k % indices.dims[2]));
    ExpectResultOnViews(random, Layouts::kRandom, call, Reference(call).value(),
                        {kMachines[i % std::size(kMachines)], 3});
  }
}

TEST(Views, WideRowsThatShareAnIndex) {
  Random random(33);
  for (int i = 0; i < 100; ++i) {
    const int64_t columns = random.Between(4, random.Pick<int64_t>({40, 700, 9000}));
    const int64_t rows = random.Between(1, 30000 / columns);
    Case call = MakeScatter(random, {{random.Between(1, rows), columns}, {rows, columns}, 0, Pattern::kRowConstant},
                            random.Pick<DataType>({DT_INT8, DT_BFLOAT16, DT_FLOAT, DT_DOUBLE}),
                            random.Pick<std::string>({"add", "min"}));
    ExpectResultOnViews(random, Layouts::kRandom, call, Reference(call).value(),
                        {kMachines[i % std::size(kMachines)], 1 + i % 3});
  }
}

// A scatter of nothing is a copy.
TEST(Views, TransposesOfEachWidthAroundTheSizesOfVectors) {
  Random random(32);
  for (DataType dtype : {DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64}) {
    for (int i = 0; i < 60; ++i) {
      const int64_t rows = random.Between(2, random.OneIn(3) ? 300 : 35);
      const int64_t columns = random.Between(2, random.OneIn(3) ? 300 : 35);
      const Case call = MakeScatter(random, {{rows, columns}, {0, columns}, 0}, dtype, "none");
      const Value& data = call.inputs[0];
      Value expected(dtype, {columns, rows});
      for (int64_t k = 0; k < data.size(); ++k) expected.SetInt(k % columns * rows + k / columns, data.Int(k));
      const GuardedBuffer in(data.bytes.size(), data.width(), GuardedBuffer::Placement::kAtEnd);
      const GuardedBuffer out(data.bytes.size(), data.width(), GuardedBuffer::Placement::kAtEnd);
      std::memcpy(in.data(), data.bytes.data(), data.bytes.size());
      ASSERT_EQ(RunOp(ops::kScatterElements,
                      {{dtype, in.data(), {rows, columns}}, {DT_INT32, nullptr, {0}}, {dtype, nullptr, {0}}},
                      {{dtype, out.data(), {rows, columns}, {1, rows}}}),
                KERNEL_STATUS_OK);
      ASSERT_TRUE(BytesAre(out.data(), expected)) << rows << " x " << columns;
      ASSERT_TRUE(out.SurroundingsAreIntact());
    }
  }
}

}  // namespace
}  // namespace aicpu::test
