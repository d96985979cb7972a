// Each strategy is reached, gives the reference's bits, and names the first bad value.
#include "support/harness.h"
#include "support/reference.h"
#include "support/strategy_cases.h"

namespace aicpu::test {
namespace {

class Strategy : public testing::TestWithParam<size_t> {};

// "[3, 17]"
std::string PositionOf(const Dims& dims, int64_t at) {
  std::string text;
  for (auto dim = dims.rbegin(); dim != dims.rend(); at /= *dim++)
    text.insert(0, std::to_string(at % *dim) + (text.empty() ? "" : ", "));
  return "[" + text + "]";
}

// Spoils two values, the later of which another thread is likely to meet first. Returns the message for the earlier.
std::string Spoil(Case& call) {
  const bool second_input = call.op == ops::kScatterElements || call.op == ops::kRepeatInterleave;
  Value& values = call.inputs[second_input ? 1 : 0];
  const int64_t first = values.size() * 3 / 7;
  const std::string position = values.dims.empty() ? "" : PositionOf(values.dims, first);
  values.SetInt(values.size() / 2, INT32_MIN);
  if (call.op == ops::kInvertPermutation) {
    values.SetInt(values.size() / 2, values.Int(1));
    values.SetInt(first, values.Int(2));
    return "x" + position + " = " + std::to_string(values.Int(2)) +
           " repeats x[2], but a permutation holds each value once";
  }
  if (call.op == ops::kRepeatInterleave) {
    values.SetInt(first, -1);
    return "repeats" + position + " = -1, but a count must be at least 0";
  }
  const bool scatter = call.op == ops::kScatterElements;
  const int64_t axis = scatter ? *call.axis : first % values.dims[1];
  const int64_t length = scatter ? call.inputs[0].dims[axis] : call.inputs[1].Int(axis);
  values.SetInt(first, length);
  const std::string n = std::to_string(length);
  return "indices" + position + " = " + n + " is outside " +
         (scatter ? "[-" + n + ", " + std::to_string(length - 1) + "], the range of axis " + std::to_string(axis)
                  : "[0, " + n + "), the range of shape[" + std::to_string(axis) + "]");
}

TEST_P(Strategy, IsReachedAndRight) {
  const StrategyCase& wanted = StrategyCases()[GetParam()];
  Random random(GetParam());
  Case call = wanted.make(random);
  const std::vector<Value> expected = Reference(call).value();
  const Setting on_views = {kMachines[GetParam() % std::size(kMachines)], 7};
  {
    const Plans plans;
    wanted.stepped ? ExpectResultOnViews(random, Layouts::kStepped, call, expected, {kZen, 7})
                   : ExpectResult(call, expected);
    const bool tiny = expected[0].size() < 100;
    const std::string strategy = plans.InPlaceOf(wanted.strategy);
    EXPECT_EQ((tiny || wanted.large ? plans.strategies : plans.threaded).count(strategy), 1U)
        << testing::PrintToString(plans.strategies) << ", and with threads " << testing::PrintToString(plans.threaded);
  }
  if (!wanted.large) ExpectResultOnViews(random, Layouts::kRandom, call, expected, on_views);
  if (call.op == ops::kLinSpace) return;
  const std::string message = Spoil(call);
  ExpectRefusal(call, expected, message);
}

INSTANTIATE_TEST_SUITE_P(Each, Strategy, testing::Range(size_t{0}, StrategyCases().size()),
                         [](const auto& param) { return StrategyCases()[param.param].name; });

// One bad value alone, which no other check can stand in for.
TEST(Strategies, NoticeOneBadValue) {
  Random random(7);
  for (const StrategyCase& wanted : StrategyCases()) {
    if (wanted.stepped || (wanted.large && wanted.strategy != "windows")) continue;
    const Case call = wanted.make(random);
    if (call.op == ops::kLinSpace || call.op == ops::kRepeatInterleave) continue;
    SCOPED_TRACE(wanted.name);
    const int input = call.op == ops::kScatterElements ? 1 : 0;
    const Value& values = call.inputs[input];
    Value output = call.inputs[0];
    std::vector<Value> outputs = {output};
    if (call.op == ops::kSparseReshape) outputs = Reference(call).value();
    const Prepared prepared(call, outputs);
    uint8_t* data = prepared.buffer(input).data();
    // Past 32 bits, an index that is checked after narrowing would look fine.
    const int64_t too_wide = values.width() == 8 ? (int64_t{1} << 62) + 1 : INT32_MAX;
    // The least that is too large, for the last value.
    const int64_t length = call.op == ops::kSparseReshape ? call.inputs[1].Int(values.dims[1] - 1)
                                                          : call.inputs[0].dims[call.axis.value_or(0)];
    for (int64_t bad : {too_wide, length, -length - 1}) {
      const int64_t at = (bad == too_wide ? random.Between(0, values.size() - 1) : values.size() - 1) * values.width();
      std::memcpy(data + at, &bad, values.width());
      EXPECT_NE(prepared.Refusal().find(" = " + std::to_string(bad) + " is outside"), std::string::npos);
      std::memcpy(data + at, &values.bytes[at], values.width());
    }
  }
}

}  // namespace
}  // namespace aicpu::test
