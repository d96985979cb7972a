#include "aicpu/errors.h"
#include "support.h"
#include "utils/bcast.h"

namespace aicpu::test {
namespace {

// x, y, the repeats of each, and the result.
using Vectors = std::vector<Dims>;

Vectors Collapsed(const Dims& x, const Dims& y) {
  const Bcast bcast(x, y);
  EXPECT_TRUE(bcast.IsValid());
  return {bcast.XReshape(), bcast.YReshape(), bcast.XBcast(), bcast.YBcast(), bcast.ResultShape()};
}

uint32_t Generate(const Dims& x, const Dims& y, const Dims& output, BCalcInfo& info) {
  const std::shared_ptr<Tensor> tensors[] = {TensorOf(x), TensorOf(y), TensorOf(output)};
  info.input_0 = tensors[0].get();
  info.input_1 = tensors[1].get();
  info.output = tensors[2].get();
  Bcast bcast;
  const uint32_t status = bcast.GenerateBcastInfo(info);
  bcast.BCastIndexes(info.x_indexes, info.y_indexes);
  bcast.GetBcastVec(info);
  return status;
}

Vectors Padded(const Dims& x, const Dims& y, const Dims& output) {
  BCalcInfo info;
  EXPECT_EQ(Generate(x, y, output, info), KERNEL_STATUS_OK);
  return {info.reshape_0, info.reshape_1, info.bcast_0, info.bcast_1, info.shape_out};
}

TEST(Bcast, CollapsesAxes) {
  EXPECT_EQ(Collapsed({2, 3, 4}, {2, 3, 4}), (Vectors{{24}, {24}, {1}, {1}, {24}}));
  EXPECT_EQ(Collapsed({}, {}), Vectors(5, Dims{1}));
  EXPECT_EQ(Collapsed({1, 1}, {1}), Vectors(5, Dims{1}));
  EXPECT_EQ(Collapsed({}, {2, 3}), (Vectors{{1}, {6}, {6}, {1}, {6}}));
  EXPECT_EQ(Collapsed({2, 1, 3, 1, 1, 7, 2}, {1, 1, 4, 5, 7, 2}),
            (Vectors{{6, 1, 14}, {1, 20, 14}, {1, 20, 1}, {6, 1, 1}, {6, 20, 14}}));
  EXPECT_EQ(Collapsed({0, 3}, {1, 3}), (Vectors{{0, 3}, {1, 3}, {1, 1}, {0, 1}, {0, 3}}));
}

TEST(Bcast, RefusesShapesThatDoNotBroadcastAndStaysSafeToUse) {
  const std::pair<Dims, Dims> cases[] = {{{2, 3}, {2}}, {{0}, {2}}, {{-1}, {-1}}, {{INT64_MAX, 2}, {1}}};
  for (const auto& [x, y] : cases) {
    const Bcast bcast(x, y);
    EXPECT_FALSE(bcast.IsValid()) << testing::PrintToString(x);
    EXPECT_EQ(bcast.ResultShape(), Dims{1});
    EXPECT_EQ(bcast.GetBroadcastXIndex(5), 0);
  }
  EXPECT_EQ(Bcast({2, 0}, {2, 1}).GetBroadcastYIndex(0), 0);
}

TEST(Bcast, PadsWithoutCollapsing) {
  EXPECT_EQ(Padded({2, 3, 1}, {4}, {2, 3, 4}), (Vectors{{2, 3, 1}, {1, 1, 4}, {1, 1, 4}, {2, 3, 1}, {2, 3, 4}}));
  EXPECT_EQ(Padded({}, {}, {}), Vectors(5));
  EXPECT_EQ(Padded({0}, {1}, {1}), (Vectors{{0}, {1}, {1}, {0}, {1}}));
}

TEST(Bcast, SaysWhyItCannotPad) {
  BCalcInfo info;
  EXPECT_EQ(Bcast().GenerateBcastInfo(info), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "Bcast: input_0, input_1 and output must all be set");
  EXPECT_EQ(Generate({2, 3}, {2}, {2, 3}, info), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "Bcast: the shapes [2, 3] and [2] do not broadcast");
  EXPECT_EQ(Generate({0}, {1}, {0}, info), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "Bcast: the output's shape is [0], but the inputs broadcast to [1]");
  EXPECT_EQ(Generate({2}, {2}, {1, 2}, info), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(info.x_indexes, Dims());
}

// The offsets that a broadcast reads, built one axis at a time with no division.
Dims Offsets(Dims input, const Dims& result) {
  input.insert(input.begin(), result.size() - input.size(), 1);
  Dims offsets = {0};
  for (size_t axis = 0; axis < result.size(); ++axis) {
    Dims longer;
    for (int64_t offset : offsets) {
      for (int64_t i = 0; i < result[axis]; ++i) longer.push_back(offset * input[axis] + (input[axis] == 1 ? 0 : i));
    }
    offsets = longer;
  }
  return offsets;
}

TEST(Bcast, IndexesEveryPatternUpToRankFour) {
  const Dims full = {2, 3, 2, 5};
  for (int pattern = 0; pattern < 256; ++pattern) {
    Dims x, y, result;
    for (int axis = 0; axis < 4; ++axis) {
      const bool in_x = (pattern >> axis & 1) != 0;
      const bool in_y = (pattern >> axis & 16) != 0;
      // Leading ones are left out, so that the ranks differ too.
      if (in_x || !x.empty()) x.push_back(in_x ? full[axis] : 1);
      if (in_y || !y.empty()) y.push_back(in_y ? full[axis] : 1);
      if (!x.empty() || !y.empty()) result.push_back(in_x || in_y ? full[axis] : 1);
    }
    SCOPED_TRACE(testing::PrintToString(Vectors{x, y}));
    Vectors expected = {Offsets(x, result), Offsets(y, result)};

    const Bcast bcast(x, y);
    Vectors collapsed(2);
    for (int64_t i = 0; i < TensorOf(result)->NumElements(); ++i) {
      collapsed[0].push_back(bcast.GetBroadcastXIndex(i));
      collapsed[1].push_back(bcast.GetBroadcastYIndex(i));
    }
    EXPECT_EQ(collapsed, expected);

    BCalcInfo info;
    info.x_indexes = {-1};  // appended to, not replaced
    expected[0].insert(expected[0].begin(), -1);
    EXPECT_EQ(Generate(x, y, result, info), KERNEL_STATUS_OK);
    EXPECT_EQ((Vectors{info.x_indexes, info.y_indexes}), expected);
  }
}

}  // namespace
}  // namespace aicpu::test
