#include "support/harness.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "support/reference.h"

namespace aicpu::test {
namespace {

const Settings kUsualSettings = {{kZen, 1}, {kZen, 2}, {kSkylake, 7}};

GuardedBuffer::Placement NextPlacement() {
  using Placement = GuardedBuffer::Placement;
  // Of a length that no call's count of tensors divides, so that each tensor meets each placement.
  constexpr Placement kCycle[] = {Placement::kAtEnd,   Placement::kNearStart, Placement::kAtEnd,    Placement::kAtEnd,
                                  Placement::kAtStart, Placement::kAtEnd,     Placement::kNearStart};
  static size_t turn = 0;
  return kCycle[turn++ % std::size(kCycle)];
}

uint32_t WithContext(NodeDef& node, uint32_t (CpuKernelRegister::*action)(CpuKernelContext&)) {
  CpuKernelContext ctx(HOST);
  const uint32_t status = ctx.Init(&node);
  return status != KERNEL_STATUS_OK ? status : (CpuKernelRegister::Instance().*action)(ctx);
}

testing::AssertionResult Holds(const Tensor& tensor, const Value& expected) {
  if (tensor.GetDataType() != expected.dtype || tensor.GetTensorShape()->GetDimSizes() != expected.dims) {
    return testing::AssertionFailure() << "wrong dtype or dims";
  }
  return BytesAre(static_cast<const uint8_t*>(tensor.GetData()), expected);
}

void ExpectInference(const Case& call, const std::vector<Value>& expected) {
  const Prepared prepared(call, std::vector<Value>(expected.size(), Value(DT_BOOL, {3})));
  ASSERT_EQ(prepared.Infer(), KERNEL_STATUS_OK) << LastErrorMessage();
  for (int i = 0; i < static_cast<int>(expected.size()); ++i) {
    EXPECT_EQ(prepared.output(i).GetDataType(), expected[i].dtype);
    EXPECT_EQ(prepared.output(i).GetTensorShape()->GetDimSizes(), expected[i].dims);
  }
}

}  // namespace

testing::AssertionResult BytesAre(const uint8_t* actual, const Value& expected) {
  if (std::equal(expected.bytes.begin(), expected.bytes.end(), actual)) return testing::AssertionSuccess();
  Value got = expected;
  std::copy_n(actual, got.bytes.size(), got.bytes.begin());
  const int64_t reals = expected.RealCount();
  const int64_t count = reals > 0 ? reals : expected.size();
  const size_t width = expected.bytes.size() / count;
  for (int64_t i = 0; i < count; ++i) {
    if (std::memcmp(&got.bytes[i * width], &expected.bytes[i * width], width) == 0) continue;
    if (reals == 0) return testing::AssertionFailure() << "element " << i << " differs";
    if (std::isnan(got.Real(i)) && std::isnan(expected.Real(i))) continue;
    return testing::AssertionFailure() << "element " << i << " is " << got.Real(i) << ", not " << expected.Real(i);
  }
  return testing::AssertionSuccess();
}

Prepared::Prepared(const Case& call, const std::vector<Value>& outputs) {
  const auto place = [&](const Value& value) {
    uint8_t* data = buffers_.emplace_back(value.bytes.size(), AlignmentOf(value.dtype), NextPlacement()).data();
    return NodeDefBuilder::InputOutputNode{"", value.dtype, value.dims, value.bytes.empty() ? nullptr : data};
  };
  NodeDefBuilder builder(node_.get(), "node", call.op);
  for (const Value& value : call.inputs) {
    builder.Input(place(value));
    std::copy(value.bytes.begin(), value.bytes.end(), buffers_.back().data());
  }
  for (const Value& value : outputs) builder.Output(place(value));
  if (call.axis) builder.Attr(ops::kAxis, *call.axis);
  if (call.reduction) builder.Attr(ops::kReduction, *call.reduction);
  if (call.include_self) builder.Attr(ops::kIncludeSelf, *call.include_self);
}

uint32_t Prepared::Run() const { return WithContext(*node_, &CpuKernelRegister::RunCpuKernel); }
uint32_t Prepared::Infer() const { return WithContext(*node_, &CpuKernelRegister::InferShape); }

std::string Prepared::Refusal() const {
  const uint32_t status = Run();
  return status == KERNEL_STATUS_PARAM_INVALID ? LastErrorMessage() : "status " + std::to_string(status);
}

testing::AssertionResult Prepared::OutputsAre(const std::vector<Value>& expected) const {
  if (node_->OutputsSize() != static_cast<int>(expected.size())) return testing::AssertionFailure() << "wrong count";
  for (int i = 0; i < node_->OutputsSize(); ++i) {
    testing::AssertionResult result = Holds(output(i), expected[i]);
    if (!result) return result << " in output " << i;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Prepared::NothingElseChanged(const Case& call, size_t first_input) const {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (!buffers_[i].SurroundingsAreIntact()) return testing::AssertionFailure() << "a write missed tensor " << i;
    if (i < first_input || i >= call.inputs.size()) continue;
    const std::vector<uint8_t>& before = call.inputs[i].bytes;
    if (!std::equal(before.begin(), before.end(), static_cast<const uint8_t*>(buffers_[i].data()))) {
      return testing::AssertionFailure() << "input " << i << " changed";
    }
  }
  return testing::AssertionSuccess();
}

void ExpectResult(const Case& call, const std::vector<Value>& expected) {
  ExpectResult(call, expected, kUsualSettings);
}

void ExpectResult(const Case& call, const std::vector<Value>& expected, const Settings& settings) {
  SCOPED_TRACE(call);
  ExpectInference(call, expected);
  for (const Setting& setting : settings) {
    SCOPED_TRACE(setting.Apply());
    const Prepared prepared(call, expected);
    ASSERT_EQ(prepared.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
    ASSERT_TRUE(prepared.OutputsAre(expected));
    ASSERT_TRUE(prepared.NothingElseChanged(call));
    if (call.op != ops::kScatterElements || setting.threads != 2) continue;
    prepared.output(0).SetData(prepared.input(0).GetData());
    ASSERT_EQ(prepared.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
    ASSERT_TRUE(prepared.OutputsAre(expected)) << "in place";
    ASSERT_TRUE(prepared.NothingElseChanged(call, 1));
  }
}

void ExpectResultOnViews(Random& random, Layouts layouts, const Case& call, const std::vector<Value>& expected,
                         const Setting& setting) {
  SCOPED_TRACE(call);
  SCOPED_TRACE(setting.Apply());
  const ViewedCall viewed(random, layouts, call, expected, call.op == ops::kScatterElements && random.OneIn(3));
  SCOPED_TRACE(viewed);
  ASSERT_EQ(viewed.Run(), KERNEL_STATUS_OK) << LastErrorMessage();
  ASSERT_TRUE(viewed.OutputsAre(expected));
  ASSERT_TRUE(viewed.NothingElseChanged());
}

void ExpectMatchesReference(const Case& call) {
  const auto expected = Reference(call);
  ASSERT_TRUE(expected) << call << " is not valid";
  ExpectResult(call, *expected);
}

void ExpectRefusal(const Case& call, const std::vector<Value>& outputs, const std::string& message) {
  SCOPED_TRACE(call);
  const Prepared prepared(call, outputs);
  for (const Setting& setting : kUsualSettings) {
    SCOPED_TRACE(setting.Apply());
    EXPECT_EQ(prepared.Refusal(), call.op + ": " + message);
  }
  if (call.op == ops::kScatterElements && outputs.size() == 1) {
    prepared.output(0).SetData(prepared.input(0).GetData());
    EXPECT_EQ(prepared.Refusal(), call.op + ": " + message) << "in place";
  }
  EXPECT_TRUE(prepared.NothingElseChanged(call));
}

Plans::Plans() {
  SetLogSink(LogLevel::kDebug, [this](LogLevel level, std::string_view message) {
    if (level != LogLevel::kDebug) return;
    std::istringstream words{std::string(message)};
    std::string op, strategy, threads, isa, scratch;
    words >> op >> strategy >> threads >> isa >> scratch;
    const auto value_of = [](const std::string& word) { return word.substr(word.find('=') + 1); };
    if (strategy.rfind("candidate=", 0) == 0) candidates.insert(value_of(strategy));
    if (strategy.rfind("strategy=", 0) != 0) return;
    strategies.insert(value_of(strategy));
    if (value_of(threads) != "1") threaded.insert(value_of(strategy));
    isas.insert(value_of(isa));
    last_scratch = std::stoll(value_of(scratch));
  });
}

Plans::~Plans() { SetLogSink(LogLevel::kOff, nullptr); }

}  // namespace aicpu::test
