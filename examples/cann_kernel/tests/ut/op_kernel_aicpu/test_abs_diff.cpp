#include <gtest/gtest.h>

#include "aicpu/errors.h"  // LastErrorMessage, which CANN lacks
#include "cpu_kernel_utils.h"
#include "node_def_builder.h"

namespace aicpu {
namespace {

using TensorInfo = NodeDefBuilder::InputOutputNode;

class AbsDiffTest : public testing::Test {
 protected:
  void Prepare(const TensorInfo& x, const TensorInfo& y, const TensorInfo& z) {
    const auto node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder(node.get(), "AbsDiff", "AbsDiff").Input(x).Input(y).Output(z);
    EXPECT_EQ(ctx_.Init(node.get()), KERNEL_STATUS_OK);
  }

  CpuKernelRegister& registry_ = CpuKernelRegister::Instance();
  CpuKernelContext ctx_{HOST};
};

TEST_F(AbsDiffTest, BroadcastsBothInputs) {
  float x[] = {1, 10};
  float y[] = {0, 4, 12};
  std::vector<float> z(6);
  Prepare({"x", DT_FLOAT, {2, 1}, x}, {"y", DT_FLOAT, {3}, y}, {"z", DT_FLOAT, {2, 3}, z.data()});
  ASSERT_EQ(registry_.RunCpuKernel(ctx_), KERNEL_STATUS_OK) << LastErrorMessage();
  EXPECT_EQ(z, (std::vector<float>{1, 3, 11, 10, 6, 2}));
}

TEST_F(AbsDiffTest, ShardsALargeInput) {
  const int64_t count = 100000;
  std::vector<uint8_t> x(count, 3);
  uint8_t y = 250;
  std::vector<uint8_t> z(count);
  Prepare({"x", DT_UINT8, {count}, x.data()}, {"y", DT_UINT8, {}, &y}, {"z", DT_UINT8, {count}, z.data()});
  ASSERT_EQ(registry_.RunCpuKernel(ctx_), KERNEL_STATUS_OK) << LastErrorMessage();
  EXPECT_EQ(z, std::vector<uint8_t>(count, 247));
}

TEST_F(AbsDiffTest, SaysWhyItFails) {
  float data[3] = {};
  Prepare({"x", DT_FLOAT, {2}, data}, {"y", DT_FLOAT, {3}, data}, {"z", DT_FLOAT, {3}, data});
  EXPECT_EQ(registry_.RunCpuKernel(ctx_), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "AbsDiff: [2] and [3] do not broadcast");
}

}  // namespace
}  // namespace aicpu
