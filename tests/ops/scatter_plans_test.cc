// What ScatterElements plans for large calls. No tensor exists here, as a plan touches none.
#include "support/harness.h"

namespace aicpu::test {
namespace {

struct Planned {
  DataType dtype;
  Dims data;
  int64_t axis;
  int64_t rows;  // of the indices, along the axis
  std::string reduction;
  bool expanded = false;  // the indices are one vector

  size_t ScratchBound() const {
    Dims dims = data, strides(expanded ? data.size() : 0);
    dims[axis] = rows;
    if (expanded) strides[axis] = 1;
    size_t bytes = 0;
    EXPECT_EQ(aicpu::ScratchBound({}, ops::kScatterElements,
                                  {{dtype, nullptr, data}, {DT_INT64, nullptr, dims, strides}, {dtype, nullptr, dims}},
                                  {{dtype, nullptr, data}}, {{"axis", axis}, {"reduction", reduction}}, &bytes),
              KERNEL_STATUS_OK)
        << LastErrorMessage();
    return bytes;
  }
};

TEST(ScatterPlans, StayWithinTheStatedScratch) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const int64_t rank = random.Between(1, 3);
    Planned call{random.Pick<DataType>({DT_INT8, DT_FLOAT16, DT_FLOAT, DT_INT64}),
                 random.Shape(rank, random.Size(int64_t{1} << 32)),
                 random.Between(0, rank - 1),
                 0,
                 random.Pick(kReductions),
                 random.OneIn(2)};
    call.rows = random.Size(std::min<int64_t>(1 << 26, (int64_t{1} << 40) / Product(call.data) * call.data[call.axis]));
    const int threads = static_cast<int>(random.Size(64));
    Setting{kMachines[i % std::size(kMachines)], threads}.Apply();
    const bool wide = call.reduction == "mean" || call.dtype == DT_FLOAT16;
    const int64_t cell_bytes = 2 * GetSizeByDataType(call.dtype) + (wide ? 32 : 0);
    ASSERT_LE(call.ScratchBound(), static_cast<size_t>(int64_t{1000000} * threads + Product(call.data) * cell_bytes))
        << testing::PrintToString(call.data) << ", case " << i;
  }
}

TEST(ScatterPlans, DoNotFollowWhatTheCallHardlyTouches) {
  Setting{kZen, 2}.Apply();
  constexpr size_t kLittle = 1 << 19;
  EXPECT_LT((Planned{DT_FLOAT, {1000, 64}, 0, 200000, "add", true}.ScratchBound()), kLittle) << "an expanded index";
  EXPECT_LT((Planned{DT_FLOAT16, {200000, 256}, 0, 512, "add", true}.ScratchBound()), kLittle) << "a few rows of many";
  EXPECT_LT((Planned{DT_FLOAT16, {1 << 25}, 0, 3, "add"}.ScratchBound()), kLittle) << "three halves of many";
  EXPECT_LT((Planned{DT_INT32, {256}, 0, 1 << 24, "add"}.ScratchBound()), kLittle) << "a small histogram";
  EXPECT_EQ((Planned{DT_FLOAT, {8, 8}, 0, 8, "mean"}.ScratchBound()), 0U);
}

}  // namespace
}  // namespace aicpu::test
