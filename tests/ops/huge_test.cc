// Tensors whose offsets pass 2^31 elements or 2^32 bytes. A test here takes up to 14 GB.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "aicpu/aicpu.h"

namespace aicpu::test {
namespace {

constexpr int64_t k2To31 = int64_t{1} << 31;
constexpr int64_t k2To32 = int64_t{1} << 32;

// The first i in [0, n) for which right(i) is false, or n.
template <typename Predicate>
int64_t FirstWrong(int64_t n, const Predicate& right) {
  int64_t i = 0;
  while (i < n && right(i)) ++i;
  return i;
}

TEST(Huge, ScatterElements) {
  constexpr int64_t kSize = k2To32 + (1 << 20), kUpdates = 1 << 16;
  std::vector<uint8_t> data(kSize, 1), y(kSize);
  const std::vector<uint8_t> updates(kUpdates, 2);
  // Along one long axis, across long rows, and in many planes.
  for (const auto& [planes, columns] : {std::pair<int64_t, int64_t>{1, 1}, {1, 64}, {1024, 1}}) {
    const int64_t length = kSize / planes / columns, rows = kUpdates / planes / columns;
    std::vector<int64_t> indices(kUpdates);
    for (int64_t i = 0; i < kUpdates; ++i) indices[i] = length - 1 - (i * 65537) % length;
    ASSERT_EQ(RunOp(ops::kScatterElements,
                    {{data.data(), {planes, length, columns}},
                     {indices.data(), {planes, rows, columns}},
                     {updates.data(), {planes, rows, columns}}},
                    {{y.data(), {planes, length, columns}}}, {{"axis", 1}, {"reduction", "add"}}),
              KERNEL_STATUS_OK);
    for (int64_t i = 0; i < kUpdates; ++i) y[(i / (rows * columns) * length + indices[i]) * columns + i % columns] -= 2;
    EXPECT_TRUE(y == data) << planes << " planes of " << columns << " columns";
  }
}

TEST(Huge, RepeatInterleave) {
  constexpr int64_t kSize = k2To31 + 1001;
  std::vector<uint8_t> x(kSize), y(2 * kSize);
  for (int64_t i = 0; i < kSize; ++i) x[i] = static_cast<uint8_t>(i % 251);
  const int32_t two = 2;
  ASSERT_EQ(RunOp(ops::kRepeatInterleave, {{x.data(), {kSize}}, {&two, {}}}, {{y.data(), {2 * kSize}}}),
            KERNEL_STATUS_OK);
  EXPECT_EQ(FirstWrong(2 * kSize, [&](int64_t i) { return y[i] == x[i / 2]; }), 2 * kSize);

  const int32_t counts[] = {INT32_MAX, INT32_MAX, 2004};
  ASSERT_EQ(RunOp(ops::kRepeatInterleave, {{x.data(), {3}}, {counts, {3}}}, {{y.data(), {2 * kSize}}}),
            KERNEL_STATUS_OK);
  EXPECT_EQ(FirstWrong(2 * kSize, [&](int64_t i) { return y[i] == i / INT32_MAX; }), 2 * kSize);
}

TEST(Huge, SparseReshape) {
  constexpr int64_t kRows = k2To32 / 16 + 1001;
  std::vector<int64_t> indices(kRows), y(2 * kRows);
  for (int64_t i = 0; i < kRows; ++i) indices[i] = i * 1000;
  const int64_t shape[] = {kRows * 1000}, new_shape[] = {1000, -1};
  int64_t y_shape[2];
  ASSERT_EQ(RunOp(ops::kSparseReshape, {{indices.data(), {kRows, 1}}, {shape, {1}}, {new_shape, {2}}},
                  {{y.data(), {kRows, 2}}, {y_shape, {2}}}),
            KERNEL_STATUS_OK);
  EXPECT_EQ(
      FirstWrong(kRows, [&](int64_t i) { return y[2 * i] == i * 1000 / kRows && y[2 * i + 1] == i * 1000 % kRows; }),
      kRows);
}

TEST(Huge, InvertPermutation) {
  constexpr int64_t kSize = k2To32 / 8 + 1001;
  std::vector<int64_t> x(kSize), y(kSize);
  for (int64_t multiplier : {kSize - 1, int64_t{1000003}}) {  // reversed, then scattered
    for (int64_t i = 0; i < kSize; ++i) x[i] = i * multiplier % kSize;
    ASSERT_EQ(RunOp(ops::kInvertPermutation, {{x.data(), {kSize}}}, {{y.data(), {kSize}}}), KERNEL_STATUS_OK);
    EXPECT_EQ(FirstWrong(kSize, [&](int64_t i) { return y[i] * multiplier % kSize == i; }), kSize);
  }
}

TEST(Huge, LinSpace) {
  constexpr int64_t kNum = k2To31 + 100001;
  {
    std::vector<float> out(kNum);
    const float start = -1, stop = 3, step = (stop - start) / static_cast<float>(kNum - 1);
    ASSERT_EQ(RunOp(ops::kLinSpace, {{&start, {}}, {&stop, {}}, {&kNum, {}}}, {{out.data(), {kNum}}}),
              KERNEL_STATUS_OK);
    EXPECT_EQ(
        FirstWrong(kNum - 1, [&](int64_t i) { return out[i] == std::min(start + step * static_cast<float>(i), stop); }),
        kNum - 1);
  }
  std::vector<uint8_t> out(kNum);
  const uint8_t start = 0, stop = 255;
  ASSERT_EQ(RunOp(ops::kLinSpace, {{&start, {}}, {&stop, {}}, {&kNum, {}}}, {{out.data(), {kNum}}}), KERNEL_STATUS_OK);
  EXPECT_EQ(FirstWrong(kNum, [&](int64_t i) { return out[i] == 255 * i / (kNum - 1); }), kNum);
}

}  // namespace
}  // namespace aicpu::test
