// A valid call is damaged at random. It must then equal the reference or be refused, and stay inside its tensors.
// AICPU_TEST_MALFORMED_CALLS sets how many calls to make.
#include <algorithm>
#include <cstdlib>

#include "support/harness.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

int64_t OddNumber(Random& random, int64_t near) {
  if (random.OneIn(2)) return static_cast<int64_t>(static_cast<uint64_t>(near) + random.Between(-2, 2));
  return random.Pick<int64_t>(
      {0, 1, -1, -2, -3, 1000, INT32_MAX, INT32_MIN, int64_t{1} << 32, int64_t{1} << 62, INT64_MAX, INT64_MIN});
}

// Damage that a Case can hold.
void DamageCase(Random& random, Case& call, std::vector<Value>& outputs) {
  const int64_t kind = random.Between(0, 9);
  if (kind == 0) call.axis = OddNumber(random, call.axis.value_or(0));
  if (kind == 1)
    call.reduction = random.Pick<std::string>({"none", "add", "mul", "min", "max", "mean", "", "Add", "%n"});
  if (kind == 2) {
    std::vector<Value>& tensors = random.OneIn(2) ? call.inputs : outputs;
    tensors.resize(tensors.empty() || random.OneIn(2) ? tensors.size() + 1 : tensors.size() - 1, Value(DT_INT32, {1}));
  }
  if (kind <= 2 || call.inputs.empty()) return;
  Value& input = call.inputs[random.Bits() % call.inputs.size()];
  if (input.size() == 0 || !IsOneOf(input.dtype, kIndexTypes)) return;
  const int64_t at = random.Between(0, input.size() - 1);
  input.SetInt(at, OddNumber(random, input.Int(random.Between(0, input.size() - 1))));
}

// Damage to what a tensor claims. Its data size never overstates its buffer, as no library could catch that lie.
void DamageTensor(Random& random, const Prepared& prepared, int index) {
  const int inputs = prepared.node().InputsSize();
  Tensor& tensor = index < inputs ? prepared.input(index) : prepared.output(index - inputs);
  Dims dims = tensor.GetTensorShape()->GetDimSizes();
  const int64_t kind = random.Between(0, 9);
  if (kind <= 2 && !dims.empty()) {
    int64_t& dim = dims[random.Bits() % dims.size()];
    dim = OddNumber(random, dim);
  }
  if (kind == 3) dims.resize(random.OneIn(2) ? random.Between(0, 6) : random.Between(31, 34), 1);
  if (kind == 4) dims = random.OneIn(2) ? Dims{-2} : Dims(dims.rbegin(), dims.rend());
  if (kind == 5)
    tensor.SetDataType(static_cast<DataType>(random.OneIn(8) ? OddNumber(random, 64) : random.Between(0, 41)));
  if (kind == 6 && tensor.GetDataSize() > 1)
    tensor.SetDataSize(random.Between(1, static_cast<int64_t>(tensor.GetDataSize())));
  if (kind == 7) tensor.SetData(nullptr);
  if (kind == 8 && tensor.GetData() != nullptr && tensor.GetDataSize() > 8) {
    const int64_t shift = random.Between(1, 8);
    tensor.SetData(static_cast<char*>(tensor.GetData()) + shift);
    tensor.SetDataSize(tensor.GetDataSize() - shift);
  }
  if (kind == 9 && inputs > 0) {
    const Tensor& other = prepared.input(static_cast<int>(random.Between(0, inputs - 1)));
    tensor.SetData(other.GetData());
    tensor.SetDataSize(other.GetDataSize());
  }
  tensor.GetTensorShape()->SetDimSizes(dims);
}

// The call that the tensors now describe, or nothing if they describe none.
std::optional<Case> AsClaimed(const Case& original, const Prepared& prepared) {
  Case call{original.op, {}, original.axis, original.reduction, original.include_self};
  const int wanted = std::min(prepared.node().InputsSize(), InputCountOf(call.op));
  for (int i = 0; i < wanted; ++i) {
    const Tensor& tensor = prepared.input(i);
    const int64_t bytes = tensor.CalcDataSizeByShape();
    if (bytes < 0 || static_cast<uint64_t>(bytes) > tensor.GetDataSize() || (bytes > 0 && tensor.GetData() == nullptr))
      return {};
    Value& value = call.inputs.emplace_back(tensor.GetDataType(), tensor.GetTensorShape()->GetDimSizes());
    std::copy_n(static_cast<const uint8_t*>(tensor.GetData()), bytes, value.bytes.begin());
  }
  return call;
}

// Returns whether the call was refused.
bool DamageAndRun(Random& random, Case call, std::vector<Value> outputs) {
  const bool damage_case = random.OneIn(2);
  if (damage_case) DamageCase(random, call, outputs);
  const Prepared prepared(call, outputs);
  const auto tensors = static_cast<int64_t>(call.inputs.size() + outputs.size());
  for (int64_t times = damage_case ? random.Between(0, 3) / 3 : random.Between(1, 2); times > 0; --times) {
    DamageTensor(random, prepared, static_cast<int>(random.Between(0, tensors - 1)));
  }
  const std::optional<Case> claimed = AsClaimed(call, prepared);

  Setting{random.OneIn(2) ? kZen : kTiny, random.Pick<int>({1, 2, 7})}.Apply();
  const uint32_t status = prepared.Run();
  if (status != KERNEL_STATUS_OK) {
    EXPECT_EQ(status, KERNEL_STATUS_PARAM_INVALID) << call << LastErrorMessage();
    EXPECT_EQ(LastErrorMessage().rfind(call.op + ": ", 0), 0U) << call;
    EXPECT_EQ(LastErrorMessage().find("changed during the call"), std::string::npos) << call;
  } else {
    const auto expected = claimed ? Reference(*claimed) : std::nullopt;
    EXPECT_TRUE(expected && prepared.OutputsAre(*expected))
        << (claimed ? *claimed : call) << (expected ? " is wrong" : " is not valid");
  }
  // An output may have been pointed at an input's buffer that no input uses any more, or be the data in place.
  bool writes_an_input = false;
  for (int o = 0; o < prepared.node().OutputsSize(); ++o) {
    const GuardedBuffer& own = prepared.buffer(call.inputs.size() + o);
    const auto* data = static_cast<const uint8_t*>(prepared.output(o).GetData());
    writes_an_input |= data != nullptr && (data < own.data() || data > own.data() + own.size());
  }
  EXPECT_TRUE(prepared.NothingElseChanged(call, writes_an_input ? call.inputs.size() : 0)) << call;
  EXPECT_LE(prepared.Infer(), KERNEL_STATUS_PARAM_INVALID) << call << LastErrorMessage();
  return status != KERNEL_STATUS_OK;
}

TEST(Malformed, CallsAreRightOrRefused) {
  const char* asked = std::getenv("AICPU_TEST_MALFORMED_CALLS");
  const int64_t calls = asked != nullptr ? std::stoll(asked) : 4000;
  Random random(1);
  int64_t made = 0, refused = 0;
  const auto damage = [&](const Case& call, int64_t times) {
    const std::vector<Value> outputs = Reference(call).value();
    for (; times > 0 && !HasFailure(); --times, ++made) refused += DamageAndRun(random, call, outputs) ? 1 : 0;
  };
  while (made < calls && !HasFailure()) {
    const std::string op = random.Pick(kOps);
    damage(AnyCase(random, op, random.OneIn(40) ? 100000 : random.OneIn(4) ? 6000 : 60), 5);
  }
  EXPECT_GT(refused, made / 4);
  EXPECT_LT(refused, made * 9 / 10);
}

}  // namespace
}  // namespace aicpu::test
