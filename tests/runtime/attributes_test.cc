// Attributes that a built-in op does not declare.
#include "support/harness.h"

namespace aicpu::test {
namespace {

// The message, without the op's name, after checking that inference agrees.
std::string WithAttrs(const char* op, const std::vector<Attribute>& attrs) {
  const int32_t one = 1, zero = 0;
  int32_t y = 0;
  const std::vector<InputTensor> inputs = {
      {&one, {1}}, {std::string_view(op) == ops::kScatterElements ? &zero : &one, {1}}, {&one, {1}}};
  std::vector<TensorSpec> specs;
  const uint32_t inferred = InferOp(op, inputs, attrs, &specs);
  EXPECT_EQ(RunOp(op, inputs, {{&y, {1}}}, attrs), inferred);
  return inferred == KERNEL_STATUS_OK ? "" : LastErrorMessage().substr(std::strlen(op) + 2);
}

TEST(Attributes, AMistakeForOneThatIsAbsentIsRefused) {
  const std::vector<std::pair<Attribute, std::string>> mistakes = {{{"reduce", "add"}, "reduction"},
                                                                   {{"Reduction", "add"}, "reduction"},
                                                                   {{"redcution", "add"}, "reduction"},
                                                                   {{"reduceOp", "add"}, "reduction"},
                                                                   {{"reduse", "add"}, "reduction"},
                                                                   {{"dim", 1}, "axis"},
                                                                   {{"AXIS", -1}, "axis"},
                                                                   {{"axes", {1}}, "axis"},
                                                                   {{"axsi", 1}, "axis"},
                                                                   {{"axi", 1}, "axis"},
                                                                   {{"includeSelf", false}, "include_self"}};
  for (const auto& [attr, meant] : mistakes) {
    EXPECT_EQ(WithAttrs(ops::kScatterElements, {attr}),
              "attribute " + attr.name + " is unknown, and would be ignored; did you mean " + meant + "?");
  }
  // Here the default is to flatten.
  EXPECT_EQ(WithAttrs(ops::kRepeatInterleave, {{"dim", 0}}),
            "attribute dim is unknown, and would be ignored; did you mean axis?");

  const Prepared context({ops::kRepeatInterleave, {Ints(DT_INT8, {1}), Ints(DT_INT32, {1})}}, {Ints(DT_INT8, {1})});
  NodeDefBuilder(&context.node(), "", ops::kRepeatInterleave).Attr("Axis", 0);
  EXPECT_EQ(context.Refusal(), "RepeatInterleave: attribute Axis is unknown, and would be ignored; did you mean axis?");
}

TEST(Attributes, OthersThatAreUnknownPass) {
  EXPECT_EQ(
      WithAttrs(
          ops::kScatterElements,
          {{"T", DT_INT32}, {"Tindices", DT_INT32}, {"_kernel", "x"}, {"_axis", 3}, {"production", true}, {"", 1}}),
      "");
  EXPECT_EQ(WithAttrs(ops::kScatterElements, {{"dim", 0}, {"axes", {0}}, {"reduce", "none"}, {"includeSelf", 1}}), "");
  EXPECT_EQ(WithAttrs(ops::kScatterElements, {{"axis", 0}, {"dim", 1}}), "");
  EXPECT_EQ(WithAttrs(ops::kRepeatInterleave, {{"dim", 1000}, {"output_size", 1}}), "");
}

}  // namespace
}  // namespace aicpu::test
