// How a call binds a built-in op's optional inputs.
#include "core/call.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

class ScalarInputs final : public lib_impl::Arguments {
 public:
  explicit ScalarInputs(std::vector<DataType> dtypes) : dtypes_(std::move(dtypes)) {}

  size_t input_count() const override { return dtypes_.size(); }
  size_t output_count() const override { return 0; }
  lib_impl::View input(size_t i) const override { return {dtypes_.at(i), nullptr, {}, {}, 0}; }
  lib_impl::View output(size_t /*i*/) const override { return {}; }
  void ForEachAttr(AttrVisitor /*visit*/) const override {}
  lib_impl::Leniency leniency() const override { return lib_impl::Leniency::kNone; }

 private:
  std::vector<DataType> dtypes_;
};

// The names of the inputs that the op is given, or else the message.
std::string InputsGiven(const std::vector<DataType>& dtypes) {
  using lib_impl::Port;
  static constexpr Port kPorts[] = {{"x", lib_impl::kIndexTypes},
                                    {"scale", Port::Like{0}, Port::kOptional},
                                    {"bias", lib_impl::kFloatTypes, Port::kOptional}};
  const lib_impl::BuiltinOp op = {{"Op", kPorts, {}}, [](lib_impl::Call& /*call*/) {}, nullptr, nullptr, nullptr};
  std::string names;
  const uint32_t status = lib_impl::Guarded("Op", [&] {
    const lib_impl::Call call(op, lib_impl::Mode::kInfer, ScalarInputs(dtypes));
    for (size_t i = 0; i < call.input_count(); ++i) names += call.has_input(i) ? call.input(i).name[0] : '-';
    return KERNEL_STATUS_OK;
  });
  return status == KERNEL_STATUS_OK ? names : LastErrorMessage();
}

TEST(OptionalInputs, AreLeftOffOrHaveNoDtype) {
  EXPECT_EQ(InputsGiven({DT_INT32}), "x--");
  EXPECT_EQ(InputsGiven({DT_INT32, DT_INT32}), "xs-");
  EXPECT_EQ(InputsGiven({DT_INT32, DT_UNDEFINED, DT_FLOAT}), "x-b");
}

TEST(OptionalInputs, AreCheckedLikeTheOthers) {
  EXPECT_EQ(InputsGiven({}), "Op: needs 1 to 3 inputs (x, [scale], [bias]), but has 0");
  EXPECT_EQ(InputsGiven({DT_INT32, DT_INT64}), "Op: scale has dtype int64, but must be int32, as x is");
  EXPECT_EQ(InputsGiven({DT_UNDEFINED}), "Op: x has dtype undefined, but must be int32 or int64");
}

}  // namespace
}  // namespace aicpu::test
