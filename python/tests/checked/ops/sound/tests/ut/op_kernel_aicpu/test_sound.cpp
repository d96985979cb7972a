#include "utils/short_tests.h"

UNARY(Copy)

// Sizes lie.
TEST_F(Op, Less_DeclaresWiderOutput) {
  struct {
    bool less[4];
    uint64_t a[3] = {1, 5, 2};
    uint64_t b[3] = {2, 2, 2};
  } memory;
  In("a", DT_UINT64, {3}, memory.a).In("b", DT_UINT64, {3}, memory.b).Out("y", DT_UINT64, {3}, memory.less).Expect();
}

TEST_F(Op, CopyBytes_SizeBelowShape) {
  X().Y().node->MutableInputs(0)->SetDataSize(8);
  Expect();
}

TEST_F(Op, CopyBytes_SizeAboveShape) {
  X().Y().node->MutableInputs(0)->SetDataSize(40);
  node->MutableOutputs(0)->SetDataSize(40);
  Expect();
}

TEST_F(Op, CopyBytes_SizePastMemory) {
  In("x", DT_FLOAT, {1 << 20}, x).Y().node->MutableInputs(0)->SetDataSize(24);
  Expect();
}

TEST_F(Op, CopyBytes_NullData) { In("x", DT_FLOAT, {2, 3}, nullptr).Y().Expect(); }

TEST_F(Op, FillsInferred_OutputTooSmall) { X().Y({2}).Expect(); }
TEST_F(Op, FillsInferred_OutputTooLarge) { X().Y({4, 3}).Expect(); }

TEST_F(Op, ReadsWiderAxis) {
  int64_t axis = 1;
  X().In("axis", DT_INT32, {}, &axis).Y().Expect();
}

// Aliases, and inputs that are written by design.
TEST_F(Op, Add_InputsShareBuffer) { X().In("z", DT_FLOAT, {3}, x).Y().Expect(); }
TEST_F(Op, Add_InPlace) { X().In("z", DT_FLOAT, {2, 3}, y).Out("y", DT_FLOAT, {2, 3}, x).Expect(); }
TEST_F(Op, WritesItsRef) { X().In("value", DT_FLOAT, {1}, x + 7).Y().Expect(); }
TEST_F(Op, HasNoOutput) { X().Expect(); }

// Outputs that stay unwritten.
TEST_F(Op, SetsShape_LargerThanBuffer) {
  int32_t count = 100;
  In("count", DT_INT32, {}, &count).Y({1}).Expect();
}

TEST_F(Op, SetsShape_AsDeclared) {
  int32_t count = 3;
  In("count", DT_INT32, {}, &count).Y().Expect();
}

TEST_F(Op, KeepsPositives) { X().Y({6}).Expect(); }
TEST_F(Op, KeepsPositives_UnknownShape) { X().Y({-1}).Expect(); }
TEST_F(Op, Pads) { X().Out("y", DT_FLOAT, {1, 1, 1, 1, 16}, y, FORMAT_NC1HWC0).Expect(); }
TEST_F(Op, FillsInferred_EmptyInput) { X({0}).Y().Expect(); }

UNARY(NeedsAlignment)
UNARY(RoundsAtEdges)

// Tiling duplicates indices, makes a bad one valid, and could repeat a list of axes.
TEST_F(Op, Scatters) {
  int32_t indices[] = {3, 0};
  X({4}).In("indices", DT_INT32, {2}, indices).In("updates", DT_FLOAT, {2}, x + 4).Y({4}).Expect();
}

TEST_F(Op, Gathers_BadIndex) {
  int32_t indices[] = {0, 50, 1};
  X({3}).In("indices", DT_INT32, {3}, indices).Y({3}).Expect(1);
}

TEST_F(Op, Gathers_IndexValidFromThreshold) {
  int32_t indices[] = {0, 2999, 1};
  X({3}).In("indices", DT_INT32, {3}, indices).Y({3}).Expect(1);
}

TEST_F(Op, FlipsSigns) {
  int32_t axes[] = {0, 1};
  X().In("axes", DT_INT32, {2}, axes).Y().Expect();
}

// Shards that meet in good order.
TEST_F(Op, CountsUnderLock) { X().Out("y", DT_INT64, {}, y).Expect(); }
TEST_F(Op, CountsAtomically) { X().Out("y", DT_INT64, {}, y).Expect(); }
TEST_F(Op, Averages) { X().Y({}).Expect(); }
UNARY(WritesInTwoPasses)
UNARY(SplitsEachImage)

UNARY(DrawsFromDevice)
UNARY(DrawsFromState)
UNARY(DrawsFromClock)
TEST_F(Op, TossesCoin) { X().Out("y", DT_BOOL, {2, 3}, y).Expect(); }

UNARY(IsHeldUp)

extern bool is_mocked;
TEST_F(Op, NeedsMock) {
  is_mocked = true;
  X().Y().Expect();
}

// Goldens and inference.
UNARY(Misinferred)
UNARY(HasBrokenGolden)
UNARY(HasFlatGolden)
UNARY(HasWideGolden)
UNARY(Scales_ByDefault)
TEST_F(Op, Scales) { X().Y().Attr("factor", 0.1F).Expect(); }
TEST_F(Op, ScalesByOtherName) { X().Y().Attr("alpha", 3.0F).Expect(); }
TEST_F(Op, AddsBias) { X().In("bias", DT_FLOAT, {}, x + 7).Y().Expect(); }
TEST_F(Op, Conjugates) { In("x", DT_COMPLEX64, {3}, x).Out("y", DT_COMPLEX64, {3}, y).Expect(); }
UNARY(PassesInlineFunction)
TEST_F(Op, AddsAll) { X().In("z", DT_FLOAT, {2, 3}, x + 8).Y().Expect(); }

// Variants.
TEST_F(Op, CountsBelow) {
  float bounds[] = {-3, 0, 1, 5};
  X().In("bounds", DT_FLOAT, {4}, bounds).Y().Expect();
}

TEST_F(Op, Clips) {
  float lows[] = {0, 3, -2, 1, 4, 2}, highs[] = {1, 4, 5, 2, 5, 3};
  X().In("low", DT_FLOAT, {2, 3}, lows).In("high", DT_FLOAT, {2, 3}, highs).Y().Expect();
}

UNARY(Halves)
TEST_F(Op, SumsAlong) { X().Y({2}).Attr("axis", 1).Attr("scale", 1.0F).Expect(); }

TEST_F(Op, TrustsIndex) {
  int32_t index = 5;
  X().In("index", DT_INT32, {}, &index).Y().Expect();
}

TEST_F(Op, TrustsFloatIndex) {
  float index = 5;
  X().In("index", DT_FLOAT, {}, &index).Y().Expect();
}

const bool kHasRules = InferAsFirstInput("TrustsFloatIndex", DT_UNDEFINED) && InferAsFirstInput("FillsInferred") &&
                       InferAsFirstInput("TrustsIndex") && InferAsFirstInput("Misinferred", DT_INT32);

// The built-in ops. No tiling suits the last two, so their calls are large.
TEST_F(Op, ScatterElements) {
  int32_t indices[] = {2, 0, 2, 1};
  X().In("indices", DT_INT32, {2, 2}, indices).In("updates", DT_FLOAT, {2, 2}, x + 4).Y();
  Attr("axis", 1).Attr("reduction", "add").Expect();
}

TEST_F(Op, ScatterElements_BadIndex) {
  int32_t indices[] = {2, 0, 3, 1};
  X().In("indices", DT_INT32, {2, 2}, indices).In("updates", DT_FLOAT, {2, 2}, x + 4).Y().Attr("axis", 1).Expect(1);
}

TEST_F(Op, RepeatInterleave) {
  int64_t repeats[] = {2, 0, 3};
  X().In("repeats", DT_INT64, {3}, repeats).Y({2, 5}).Attr("axis", 1).Expect();
}

TEST_F(Op, SparseReshape) {
  int64_t indices[] = {0, 1, 1, 2, 3, 0}, shape[] = {4, 3}, new_shape[] = {-1};
  In("indices", DT_INT64, {3, 2}, indices).In("shape", DT_INT64, {2}, shape).In("new_shape", DT_INT64, {1}, new_shape);
  Out("y_indices", DT_INT64, {3, 1}, y).Out("y_shape", DT_INT64, {1}, y + 8).Expect();
}

TEST_F(Op, InvertPermutation) {
  std::vector<int32_t> values(300'007), inverse(values.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = i * 7919 % values.size();
  In("x", DT_INT32, {300'007}, values.data()).Out("y", DT_INT32, {300'007}, inverse.data()).Expect();
}

TEST_F(Op, LinSpace) {
  int32_t num = 500'001;
  std::vector<float> values(num);
  In("start", DT_FLOAT, {}, x).In("stop", DT_FLOAT, {}, x + 1).In("num", DT_INT32, {}, &num);
  Out("output", DT_FLOAT, {num}, values.data()).Expect();
}
