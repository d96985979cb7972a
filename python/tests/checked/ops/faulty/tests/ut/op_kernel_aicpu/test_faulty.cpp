#include "utils/short_tests.h"

TEST_F(Op, CrashesInTest) { In("x", DT_FLOAT, {1}, nullptr).Y().Expect(); }
TEST_F(Op, Unknown) { X().Y().Expect(); }

UNARY(ReadsPastEnd)
UNARY(ReadsPastEnd_Again)
TEST_F(Op, WritesBeforeStart) { X().Out("y", DT_FLOAT, {2, 3}, y + 4).Expect(); }
UNARY(SkipsLastCell)
UNARY(ClearsTooFewBytes)
TEST_F(Op, SkipsSecondOutput) { X().Y().Out("count", DT_INT32, {}, y + 8).Expect(); }
TEST_F(Op, SkipsSumOfNothing) { X({0}).Y({}).Expect(); }
TEST_F(Op, SkipsOutputOfEmptyInput) { X({2, 0}).In("z", DT_FLOAT, {2, 3}, x + 8).Y().Expect(); }
UNARY(HasTwoFaults)
TEST_F(Op, HasTwoFaults_Int) { In("x", DT_INT32, {2}, x).Out("y", DT_INT32, {2}, y).Expect(); }
TEST_F(Op, OverrunsQuantized) { X().Out("y", DT_QINT8, {6}, y).Expect(); }
TEST_F(Op, ChecksSizeWhenSmall) { X({6}).Y({5}).Expect(1); }
UNARY(AddsToOutput)
UNARY(RewritesInput)
UNARY(AbortsOnTwoCpus)
UNARY(HasNoGrain)
UNARY(RestartsInEachShard)
UNARY(NeedsShardsInOrder)
UNARY(OverlapsShards)
TEST_F(Op, SharesByteWhenFine) { X({16}).Out("y", DT_UINT8, {8}, y).Expect(); }
UNARY(SharesScratch)
UNARY(OverrunsWhenLarge)
UNARY(DropsRemainderWhenLarge)
UNARY(NegatesWhenLarge)
UNARY(Hangs)
UNARY(MissesGolden)
UNARY(GivesNan)

TEST_F(Op, UsesFirstRowsMaximum) {
  float rows[] = {1, 3, 2, 3, 2, 1};
  In("x", DT_FLOAT, {2, 3}, rows).Y().Expect();
}

TEST_F(Op, UsesMaximumOfThree) { X({3}).Y({3}).Expect(); }
UNARY(AbortsOnScalar)
TEST_F(Op, ForgetsBroadcasting) { X().In("z", DT_FLOAT, {2, 3}, x + 8).Y().Expect(); }
UNARY(ReadsDoublesAsFloats)
const bool kHasShapeRules = InferAsFirstInput("AbortsOnScalar") && InferAsFirstInput("ForgetsBroadcasting");

TEST_F(Op, DropsError) {
  int32_t indices[] = {0, 50, 1};
  X({3}).In("indices", DT_INT32, {3}, indices).Y({3}).Expect(1);
}

TEST_F(Op, DropsErrorOfScatter) {
  int32_t indices[] = {0, 9};
  X({4}).In("indices", DT_INT32, {2}, indices).In("updates", DT_FLOAT, {2}, x + 4).Y({4}).Expect(1);
}

TEST_F(Op, DropsErrorOfRows) {
  int32_t indices[] = {9, 0};
  X({3, 2}).In("indices", DT_INT32, {2}, indices).Y({2, 2}).Expect(1);
}

const bool kHasRowsRule =
    CpuKernelRegister::Instance().RegisterShapeRule("DropsErrorOfRows", 1, [](CpuKernelContext& ctx) {
      ctx.Output(0)->GetTensorShape()->SetDimSizes({ctx.Input(1)->NumElements(), ctx.Input(0)->NumElements() / 3});
      return 0;
    });

// The rule says that a sum of nothing has a value.
const bool kHasRule =
    CpuKernelRegister::Instance().RegisterShapeRule("SkipsSumOfNothing", 1, [](CpuKernelContext& ctx) {
      ctx.Output(0)->GetTensorShape()->SetDimSizes({});
      return 0;
    });
