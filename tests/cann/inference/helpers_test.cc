// Ops::Base, and the log and check macros.
#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "support.h"
#include "util/shape_util.h"

namespace gert::test {
namespace {

namespace base = Ops::Base;
using aicpu::LastErrorMessage;

TEST(Helpers, TellUnknownRankFromUnknownDims) {
  Shape shape = {4, 5, 6};
  EXPECT_FALSE(base::IsUnknownRank(shape) || base::IsUnknownShape(shape) || base::IsUnknownRank({-2, -2}));
  base::SetUnknownRank(shape);
  EXPECT_EQ(shape, Shape{-2});
  EXPECT_TRUE(base::IsUnknownRank(shape) && !base::IsUnknownShape(shape));
  base::SetUnknownShape(2, shape);
  EXPECT_EQ(shape, (Shape{-1, -1}));
  EXPECT_TRUE(base::IsUnknownShape({3, -1}));
}

TEST(Helpers, DivideUpwards) {
  EXPECT_EQ((Dims{base::CeilDiv(8, 4), base::CeilDiv(9, 4), base::CeilDiv(-9, 4), base::CeilDiv(9, 0)}),
            (Dims{2, 3, -2, 9}));
  EXPECT_EQ(base::CeilDiv<uint64_t>(UINT64_MAX, 2), uint64_t{1} << 63);
}

TEST(Helpers, BroadcastShapes) {
  const Shape cases[][3] = {{{2, 1}, {4, 1, 3}, {4, 2, 3}}, {{}, {0}, {0}},   {{-1}, {1}, {-1}},   {{-1}, {-1}, {-1}},
                            {{-1, -1}, {5, 0}, {5, 0}},     {{-1}, {}, {-1}}, {{-2}, {2, 3}, {-2}}};
  for (const auto& [a, b, expected] : cases) {
    Shape out = b;
    EXPECT_TRUE(base::BroadcastShape(&a, &out, &out));
    EXPECT_EQ(out, expected);
    EXPECT_TRUE(base::BroadcastShape({&b, &a, &b}, &out));
    EXPECT_EQ(out, expected);
  }
  const Shape a = {2, 1};
  const Shape b = {5, 3, 4};
  Shape out;
  EXPECT_FALSE(base::BroadcastShape(&a, &b, &out));
  EXPECT_EQ(out, a);
  EXPECT_FALSE(base::BroadcastShape(&a, nullptr, &out) || base::BroadcastShape({}, &out));
}

TEST(Helpers, InferElementwiseOps) {
  const ShapeContext context({TensorOf({-1, 1}), TensorOf({3}), TensorOf({2, 1, 1}), TensorOf({4})});
  EXPECT_EQ(base::InferShape4Elewise(context.get()), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.output(), (Shape{-1, 1}));
  EXPECT_EQ(base::InferShape4Broadcast(context.get()), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.output(), (Shape{-1, 3}));
  EXPECT_EQ(base::InferShape4Broadcast(context.get(), 3), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.output(), (Shape{2, -1, 3}));
  const std::pair<size_t, const char*> failures[] = {
      {0, "name: there are no inputs to broadcast"},
      {4, "name: the shapes [-1, 1] and [3] and [2, 1, 1] and [4] do not broadcast"},
      {5, "name: input 4 is missing"}};
  for (const auto& [count, message] : failures) {
    EXPECT_EQ(base::InferShape4Broadcast(context.get(), count), ge::GRAPH_FAILED);
    EXPECT_EQ(LastErrorMessage(), message);
  }
  EXPECT_EQ(base::InferShape4Elewise(nullptr), ge::GRAPH_FAILED);
}

TEST(Helpers, ReadConstantInputs) {
  int32_t narrow[26] = {-3, 4};
  uint64_t wide[] = {7};
  const ShapeContext context({TensorOf({2}, ge::DT_INT32, narrow), TensorOf({-1}, ge::DT_UINT64, wide),
                              TensorOf({0}, ge::DT_INT64, wide), TensorOf({1}, ge::DT_INT64),
                              TensorOf({1}, ge::DT_INT16, wide), TensorOf({26}, ge::DT_UINT32, narrow)});
  std::vector<std::string> read;
  for (size_t i = 0; i <= 6; ++i) {
    int64_t value = 0;
    Shape shape = {9};
    read.push_back(base::GetConstInt(context.get(), i, value) ? std::to_string(value) : "no");
    read.back() += base::GetConstIntToShape<InferShapeContext>(context.get(), i, shape) ? base::ToString(shape) : " no";
  }
  EXPECT_EQ(read, (std::vector<std::string>{"-3[-3, 4]", "7 no", "no[]", "no no", "no no", "4294967293 no", "no no"}));
  Shape shape;
  EXPECT_TRUE(base::GetValueToShape<int32_t>(context.get()->GetInputTensor(0), shape));
  EXPECT_EQ(shape, (Shape{-3, 4}));
}

TEST(Helpers, DataWithNoSizeIsNoConstant) {
  int64_t stored = 7;
  Tensor unsized = TensorOf({1}, ge::DT_INT64);
  Tensor sized = unsized;
  unsized.SetData(gert::TensorData(&stored));
  sized.SetData(gert::TensorData(&stored, nullptr, sizeof stored, gert::kOnHost));
  const ShapeContext context({unsized, sized});
  int64_t value = 0;
  EXPECT_FALSE(base::GetConstInt(context.get(), 0, value));
  EXPECT_TRUE(base::GetConstInt(context.get(), 1, value));
  EXPECT_EQ(value, 7);
}

TEST(Helpers, ReduceDims) {
  const Shape x = {2, 3, 4};
  const Shape unknown = {-2};
  int32_t axes[] = {-1, 0, 2, 3};
  const Tensor tensor = TensorOf({4}, ge::DT_INT32, axes);
  Shape out;
  EXPECT_EQ(base::ReduceDimsWithKeepDims<int32_t>(&x, axes, 3, &out), ge::GRAPH_SUCCESS);
  EXPECT_EQ(out, (Shape{1, 3, 1}));
  EXPECT_EQ(base::ReduceDimsWithoutKeepDims<int32_t>(&x, axes, 3, &out), ge::GRAPH_SUCCESS);
  EXPECT_EQ(out, Shape{3});
  EXPECT_EQ(base::ReduceDims<int32_t>(&unknown, &tensor, 4, true, &out), ge::GRAPH_SUCCESS);
  EXPECT_EQ(out, unknown);
  EXPECT_EQ(base::ReduceDims<int32_t>(&x, &tensor, 4, true, &out), ge::GRAPH_FAILED);
  EXPECT_EQ(LastErrorMessage(), "the shape [2, 3, 4] has no axis 3");
  EXPECT_EQ(base::ReduceDims<int32_t>(&x, nullptr, 1, true, &out), ge::GRAPH_FAILED);
}

TEST(Helpers, InferReductions) {
  int64_t axis = -1;
  const auto reduce = [](const Shape& x, const Tensor& axes, bool keep) {
    const ShapeContext context({TensorOf(x), axes}, Named().AppendAttr(keep));
    return base::InferShape4Reduce(context.get()) == ge::GRAPH_SUCCESS ? base::ToString(context.output()) : "failed";
  };
  EXPECT_EQ(reduce({2, 3}, TensorOf({}, ge::DT_INT64, &axis), true), "[2, 1]");
  EXPECT_EQ(reduce({2, 3}, TensorOf({1}, ge::DT_INT64, &axis), false), "[2]");
  EXPECT_EQ(reduce({}, TensorOf({1}, ge::DT_INT64, &axis), true), "[]");
  EXPECT_EQ(reduce({2, 3}, TensorOf({0}, ge::DT_INT64), false), "[2, 3]");
  EXPECT_EQ(reduce({2, 3}, TensorOf({1}, ge::DT_INT64), true), "[-1, -1]");
  EXPECT_EQ(reduce({2, 3}, TensorOf({1}, ge::DT_INT64), false), "[-2]");
  EXPECT_EQ(reduce({2, 3}, TensorOf({1}, ge::DT_FLOAT, &axis), false), "failed");
}

class OpLog : public testing::Test {
 protected:
  using Lines = std::vector<std::string>;

  void TearDown() override { aicpu::SetLogSink(aicpu::LogLevel::kOff, nullptr); }

  void LogFrom(aicpu::LogLevel least) {
    aicpu::SetLogSink(least, [this](aicpu::LogLevel level, std::string_view text) {
      logged_.push_back("DIWE"[static_cast<int>(level)] + std::string(text));
    });
  }

  Lines logged_;
};

TEST_F(OpLog, TakesAnyKindOfSubject) {
  LogFrom(aicpu::LogLevel::kDebug);
  const ShapeContext context({Tensor()});
  OP_LOGD("text", "%d", 1);
  OP_LOGI("100%s alone");
  OP_LOGW(std::string("string"), "two");
  OP_LOGE(context.get(), "three");
  OP_LOGE(static_cast<InferDataTypeContext*>(nullptr), "four");
  OP_LOGE(static_cast<const char*>(nullptr), "%s %s %s", 5, std::string("six"));
  EXPECT_EQ(logged_, (Lines{"Dtext: 1", "I100%s alone", "Wstring: two", "Ename: three", "Efour", "E5 six %s"}));
}

TEST_F(OpLog, EvaluatesOnlyErrorsWithLoggingOff) {
  LogFrom(aicpu::LogLevel::kOff);
  int evaluated = 0;
  OP_LOGW("who", "%d", ++evaluated);
  OP_LOGE("who", "%d", ++evaluated);
  EXPECT_EQ(LastErrorMessage(), "who: 1");
}

TEST_F(OpLog, Checks) {
  const auto check = [](const int* pointer) {
    OP_CHECK_NULL_WITH_CONTEXT(static_cast<InferShapeContext*>(nullptr), pointer);
    OP_CHECK_IF(unlikely(*pointer > 0), OP_LOGE("who", "positive"), return ge::GRAPH_PARAM_INVALID);
    return ge::GRAPH_SUCCESS;
  };
  LogFrom(aicpu::LogLevel::kDebug);
  const int values[] = {0, 1};
  EXPECT_EQ(check(nullptr), ge::GRAPH_FAILED);
  EXPECT_EQ(check(values), ge::GRAPH_SUCCESS);
  EXPECT_EQ(check(values + 1), ge::GRAPH_PARAM_INVALID);
  EXPECT_EQ(logged_, (Lines{"Epointer is null", "Ewho: positive"}));
}

TEST_F(OpLog, DescribesInvalidArguments) {
  LogFrom(aicpu::LogLevel::kDebug);
  const std::string got = "1%s";
#define LOG_EACH_FORM(X)                                      \
  OP_LOGE_FOR_INVALID_##X("Op", "x", got, "2");               \
  OP_LOGE_FOR_INVALID_##X##_WITH_REASON("Op", "x", got, "2"); \
  OP_LOGE_FOR_INVALID_##X##S_WITH_REASON("Op", "x", got, "2")
  LOG_EACH_FORM(DTYPE);
  EXPECT_EQ(logged_, (Lines{"EOp: x has the dtype 1%s, but needs 2", "EOp: invalid dtype of x (1%s): 2",
                            "EOp: invalid dtypes of x (1%s): 2"}));
  LOG_EACH_FORM(VALUE);
  LOG_EACH_FORM(SHAPE);
  LOG_EACH_FORM(SHAPEDIM);
  LOG_EACH_FORM(SHAPESIZE);
  LOG_EACH_FORM(FORMAT);
  LOG_EACH_FORM(LISTSIZE);
  EXPECT_EQ(std::set(logged_.begin(), logged_.end()).size(), 21U);
  OP_LOGE_WITH_INVALID_ATTR(got, got, got, got);
  OP_LOGE_WITH_INVALID_INPUT_DTYPE("Op", "x", "a", "b");
  EXPECT_EQ(logged_.size(), 23U);
}

}  // namespace
}  // namespace gert::test
