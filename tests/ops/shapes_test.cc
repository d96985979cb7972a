// Inference with unknown values and dims, outputs of unknown shape, and a context that is changed between runs.
#include "support/harness.h"

namespace aicpu::test {
namespace {

// An input whose value is not known.
InputTensor Unknown(DataType dtype, const Dims& dims) { return {dtype, nullptr, dims}; }

// The outputs' dims, or the message.
std::string Inferred(const char* op, const std::vector<InputTensor>& inputs, const std::vector<Attribute>& attrs = {}) {
  std::vector<TensorSpec> specs;
  if (InferOp(op, inputs, attrs, &specs) != KERNEL_STATUS_OK) return LastErrorMessage();
  std::string text;
  for (const TensorSpec& spec : specs) text += testing::PrintToString(spec.dims);
  return text;
}

TEST(Inference, Scatter) {
  const auto infer = [](const Dims& data, const Dims& indices, const Dims& updates, int axis) {
    return Inferred(ops::kScatterElements,
                    {Unknown(DT_FLOAT, data), Unknown(DT_INT32, indices), Unknown(DT_FLOAT, updates)},
                    {{"axis", axis}});
  };
  EXPECT_EQ(infer({-1, 3}, {9, -1}, {-1, 2}, 1), "{ -1, 3 }");
  EXPECT_EQ(infer({-2}, {2, 2}, {-2}, 1), "{ -2 }");
  EXPECT_EQ(infer({-2}, {-2}, {-2}, 7), "{ -2 }");
  EXPECT_EQ(infer({-2}, {0}, {0}, 1), "{ -2 }");
  EXPECT_EQ(infer({2, 3}, {0, -1, 4}, {1}, 1), "{ 2, 3 }");
  EXPECT_EQ(infer({2, 3}, {-2}, {-2}, 0), "{ 2, 3 }");
  EXPECT_EQ(infer({-2}, {2, 2}, {-2}, 2), "ScatterElements: axis = 2 is outside [-2, 1], the axes of indices");
  EXPECT_EQ(infer({2, 3}, {-2}, {2}, 0), "ScatterElements: updates has shape [2], but must have rank 2");
}

TEST(Inference, Repeat) {
  const int64_t counts[] = {2, 0, 3, -1};
  const auto infer = [](const Dims& x, const InputTensor& repeats, int axis) {
    return Inferred(ops::kRepeatInterleave, {Unknown(DT_FLOAT, x), repeats}, {{"axis", axis}});
  };
  EXPECT_EQ(infer({-1, 3}, {counts, {3}}, 1), "{ -1, 5 }");
  EXPECT_EQ(infer({-1, 3}, {counts, {}}, -1), "{ -1, 6 }");
  EXPECT_EQ(infer({2, 3}, {counts, {1}}, 1000), "{ 12 }");
  EXPECT_EQ(infer({-1, 3}, {counts, {3}}, 0), "{ -2 }");
  EXPECT_EQ(infer({-1, 3}, {counts, {}}, 1000), "{ -2 }");
  EXPECT_EQ(infer({-2}, {counts, {}}, 77), "{ -2 }");
  EXPECT_EQ(infer({2, 3}, Unknown(DT_INT64, {3}), 1), "{ -2 }");
  EXPECT_EQ(infer({2, 3}, {counts, {-1}}, 1), "{ -2 }");
  EXPECT_EQ(infer({-1}, {counts, {4}}, 0), "RepeatInterleave: repeats[3] = -1, but a count must be at least 0");
  EXPECT_EQ(infer({2, 3}, Unknown(DT_INT64, {2}), 1),
            "RepeatInterleave: repeats has 2 counts, but must have 1, or one for each of the 3 slices along axis 1");
}

TEST(Inference, Others) {
  const InputTensor end = Unknown(DT_FLOAT, {-2}), any = Unknown(DT_INT64, {-2});
  const int64_t huge = INT64_MAX;
  EXPECT_EQ(Inferred(ops::kLinSpace, {end, end, Unknown(DT_INT32, {})}), "{ -1 }");
  EXPECT_EQ(Inferred(ops::kLinSpace, {end, end, {&huge, {}}}),
            "LinSpace: output has shape [9223372036854775807], whose size in bytes overflows int64");
  EXPECT_EQ(Inferred(ops::kInvertPermutation, {any}), "{ -1 }");
  EXPECT_EQ(Inferred(ops::kInvertPermutation, {Unknown(DT_INT32, {2147483649})}),
            "InvertPermutation: x has 2147483649 elements, more than the values of int32 can number");
  EXPECT_EQ(Inferred(ops::kSparseReshape, {any, any, any}), "{ -1, -1 }{ -1 }");
  EXPECT_EQ(Inferred(ops::kSparseReshape, {Unknown(DT_INT32, {7, -1}), any, Unknown(DT_INT64, {3})}), "{ 7, 3 }{ 3 }");
}

class Rerun : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(ctx_.Init(&call_.node()), KERNEL_STATUS_OK);
    ASSERT_EQ(Run(), "");
  }

  std::string Run() {
    return CpuKernelRegister::Instance().RunCpuKernel(ctx_) == KERNEL_STATUS_OK ? "" : LastErrorMessage();
  }
  void SetCount(int32_t count) { *static_cast<int32_t*>(ctx_.Input(1)->GetData()) = count; }

  Prepared call_{{ops::kRepeatInterleave, {Ints(DT_INT32, {1, 2}, Dims{1, 2}), Ints(DT_INT32, {2})}, 1},
                 {Value(DT_INT32, {1, 4})}};
  CpuKernelContext ctx_{HOST};
};

TEST_F(Rerun, SeesNewData) {
  int32_t other[] = {7, 8};
  ctx_.Input(0)->SetData(other);
  EXPECT_EQ(Run(), "");
  EXPECT_TRUE(call_.OutputsAre({Ints(DT_INT32, {7, 7, 8, 8}, Dims{1, 4})}));
  ctx_.Input(0)->SetData(ctx_.Output(0)->GetData());
  EXPECT_EQ(Run(), "RepeatInterleave: y overlaps x in memory");
  EXPECT_EQ(Run(), "RepeatInterleave: y overlaps x in memory");
}

TEST_F(Rerun, SeesANewSize) {
  ctx_.Output(0)->SetDataSize(8);
  EXPECT_EQ(Run(), "RepeatInterleave: y has a data size of 8 bytes, but its shape [1, 4] needs 16");
}

TEST_F(Rerun, SeesANewDtype) {
  call_.input(0).SetDataType(DT_FLOAT);
  EXPECT_EQ(Run(), "RepeatInterleave: y has dtype int32, but must be float32");
}

TEST_F(Rerun, SeesNewDims) {
  ctx_.Input(0)->SetTensorShape(ctx_.Output(0)->GetTensorShape().get());
  EXPECT_EQ(Run(), "RepeatInterleave: x has a data size of 8 bytes, but its shape [1, 4] needs 16");
}

TEST_F(Rerun, SeesAHandleThatIsAssigned) {
  *ctx_.Output(0)->GetTensorShape() = *ctx_.Input(0)->GetTensorShape();
  EXPECT_EQ(Run(), "RepeatInterleave: y has shape [1, 2], but the result has shape [1, 4]");
  SetCount(1);
  EXPECT_EQ(Run(), "");
  *ctx_.Output(0) = *ctx_.Input(1);
  EXPECT_EQ(Run(), "RepeatInterleave: y overlaps repeats in memory");
}

TEST_F(Rerun, SeesANewAttribute) {
  ctx_.GetAttr("axis")->SetInt(0);
  EXPECT_EQ(Run(), "RepeatInterleave: y has shape [1, 4], but the result has shape [2, 2]");
}

TEST_F(Rerun, SeesNewCounts) {
  SetCount(1);
  EXPECT_EQ(Run(), "RepeatInterleave: y has shape [1, 4], but the result has shape [1, 2]");
  ASSERT_EQ(CpuKernelRegister::Instance().InferShape(ctx_), KERNEL_STATUS_OK);
  EXPECT_EQ(Run(), "");
  EXPECT_TRUE(call_.OutputsAre({Ints(DT_INT32, {1, 2}, Dims{1, 2})}));
}

TEST_F(Rerun, FillsInUnknownDimsThatFit) {
  for (const Dims& unknown : {Dims{-2}, Dims{1, -1}, Dims{-1, -1}}) {
    ctx_.Output(0)->GetTensorShape()->SetDimSizes(unknown);
    SetCount(3);
    EXPECT_EQ(
        Run(),
        "RepeatInterleave: y has unknown dims and a data size of 16 bytes, but the result, of shape [1, 6], needs 24");
    SetCount(1);
    EXPECT_EQ(Run(), "");
    EXPECT_EQ(Run(), "");
    EXPECT_TRUE(call_.OutputsAre({Ints(DT_INT32, {1, 2}, Dims{1, 2})}));
  }
}

}  // namespace
}  // namespace aicpu::test
