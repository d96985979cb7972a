// Attributes of an unknown name or of another kind, from each entry point.
#include "support.h"

namespace aicpu {
namespace {

using Attributes = RuntimeTest;
using Attrs = std::vector<Attribute>;

enum class Entry { kOpCall, kRunOp, kContext };

// Runs an op on the tensors of a scatter of 2 onto 5. Returns y[0], or else the message without the op's name.
std::string Through(Entry entry, const Attrs& attrs, const std::string& op = ops::kScatterElements) {
  int32_t data = 5, index = 0, update = 2, y = 0;
  uint32_t status = KERNEL_STATUS_OK;
  if (entry == Entry::kOpCall) {
    const TensorView inputs[] = {{DT_INT32, &data}, {DT_INT32, &index}, {DT_INT32, &update}};
    const TensorView outputs[] = {{DT_INT32, &y}};
    status = OpCall{op, inputs, outputs, attrs}.Run();
  } else if (entry == Entry::kRunOp) {
    status = RunOp(op, {{&data, {}}, {&index, {}}, {&update, {}}}, {{&y, {}}}, attrs);
  } else {
    const std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node.get(), "", op);
    for (int32_t* input : {&data, &index, &update}) builder.Input({"", DT_INT32, {}, input});
    builder.Output({"", DT_INT32, {}, &y});
    for (const Attribute& attr : attrs) node->AddAttrs(attr.name, MakeAttrValue(attr.value).get());
    CpuKernelContext ctx(HOST);
    ctx.Init(node.get());
    status = CpuKernelRegister::Instance().RunCpuKernel(ctx);
  }
  return status == KERNEL_STATUS_OK ? std::to_string(y) : LastErrorMessage().substr(op.size() + 2);
}

// An op whose result is read(the attribute "scale").
std::string OpThatReads(const std::function<double(const AttrValue&)>& read) {
  return NewOp([read](CpuKernelContext& ctx) {
    *static_cast<int32_t*>(ctx.Output(0)->GetData()) = static_cast<int32_t>(read(*ctx.GetAttr("scale")));
    return KERNEL_STATUS_OK;
  });
}

TEST_F(Attributes, AMistakeForOneThatIsAbsentIsRefusedEverywhere) {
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
  for (const Entry entry : {Entry::kOpCall, Entry::kRunOp, Entry::kContext}) {
    for (const auto& [attr, meant] : mistakes) {
      EXPECT_EQ(Through(entry, {attr}),
                "attribute " + attr.name + " is unknown, and would be ignored; did you mean " + meant + "?");
    }
  }
  // Here the default is to flatten.
  const int32_t one = 1;
  std::vector<TensorSpec> specs;
  EXPECT_NE(InferOp(ops::kRepeatInterleave, {{&one, {1}}, {&one, {1}}}, {{"dim", 0}}, &specs), KERNEL_STATUS_OK);
  EXPECT_EQ(LastErrorMessage(), "RepeatInterleave: attribute dim is unknown, and would be ignored; did you mean axis?");
}

TEST_F(Attributes, AFrameworksAndALookAlikeThatHoldsTheDefaultPassButInAnOpCall) {
  const Attrs harmless = {{"T", DT_INT32}, {"_kernel", "x"},   {"_axis", 3},      {"dim", 0},
                          {"axes", {0}},   {"reduce", "none"}, {"includeSelf", 1}};
  EXPECT_EQ(Through(Entry::kRunOp, harmless), "2");
  EXPECT_EQ(Through(Entry::kContext, harmless), "2");
  for (const Attribute& attr : harmless)
    EXPECT_TRUE(Contains(Through(Entry::kOpCall, {attr}), attr.name + " is unknown"));
}

TEST_F(Attributes, AnyOtherPassesOnlyInAContext) {
  for (const Attrs& attrs : {Attrs{{"mode", "add"}}, Attrs{{"", 1}}, Attrs{{"axis", 0}, {"dim", 1}}}) {
    EXPECT_EQ(Through(Entry::kContext, attrs), "2");
    EXPECT_TRUE(Contains(Through(Entry::kRunOp, attrs), attrs.back().name + " is unknown"));
  }
  EXPECT_EQ(Through(Entry::kRunOp, {{"mode", "add"}}),
            "attribute mode is unknown; it must be axis, reduction or include_self");
}

TEST_F(Attributes, AnOpCallConvertsToABuiltinOpsKinds) {
  const Attribute add{"reduction", "add"};
  EXPECT_EQ(Through(Entry::kOpCall, {add}), "7");
  EXPECT_EQ(Through(Entry::kOpCall, {add, {"include_self", 0}}), "2");
  EXPECT_EQ(Through(Entry::kOpCall, {{"include_self", 2}}), "attribute include_self is an int, but must be a bool");
  EXPECT_EQ(Through(Entry::kOpCall, {{"axis", 0.0}}), "attribute axis is a float, but must be an int");
  EXPECT_EQ(Through(Entry::kOpCall, {add, add}), "attribute reduction is given twice");
}

TEST_F(Attributes, AnOpCallHoldsThemToAProtoAndRefusesOnlyLookAlikes) {
  const std::string op = OpThatReads([](const AttrValue& scale) { return 10 * scale.GetFloat(); });
  constexpr auto kFloat = OperatorSchema::AttrKind::kFloat;
  RegisterSchema(op, {{}, {}, {{"scale", kFloat, MakeAttrValue(0.5F)}, {"T", kFloat, MakeAttrValue(0.5F)}}});
  EXPECT_EQ(Through(Entry::kOpCall, {}, op), "5");
  EXPECT_EQ(Through(Entry::kOpCall, {{"scale", nullptr}, {"N", 2}}, op), "5");
  EXPECT_EQ(Through(Entry::kOpCall, {{"scale", 2}}, op), "20");
  EXPECT_EQ(Through(Entry::kOpCall, {{"scael", 2.0}}, op),
            "attribute scael is unknown, and would be ignored; did you mean scale?");
  EXPECT_EQ(Through(Entry::kOpCall, {{"scale", "2"}}, op), "attribute scale is a string, but must be a float");
}

TEST_F(Attributes, AGetterOfAnotherKindIsExactOrFailsTheCall) {
  const std::string real = OpThatReads([](const AttrValue& scale) { return scale.GetFloat(); });
  const std::string integer = OpThatReads([](const AttrValue& scale) { return static_cast<double>(scale.GetInt()); });
  const std::string truth = OpThatReads([](const AttrValue& scale) { return scale.GetBool() ? 1 : 0; });
  const std::string reals =
      OpThatReads([](const AttrValue& scale) { return scale.ListFloatSize() > 0 ? scale.GetListFloat().back() : -1; });
  for (const Entry entry : {Entry::kOpCall, Entry::kRunOp}) {
    EXPECT_EQ(Through(entry, {{"scale", 2}}, real), "2");
    EXPECT_EQ(Through(entry, {{"scale", 2.0}}, integer), "2");
    EXPECT_EQ(Through(entry, {{"scale", {2}}}, integer), "2");
    EXPECT_EQ(Through(entry, {{"scale", true}}, integer), "1");
    EXPECT_EQ(Through(entry, {{"scale", 1}}, truth), "1");
    EXPECT_EQ(Through(entry, {{"scale", {1, 3}}}, reals), "3");
    EXPECT_EQ(Through(entry, {{"scale", std::vector<int64_t>()}}, reals), "-1");

    EXPECT_EQ(Through(entry, {{"scale", 2.5}}, integer),
              "attribute scale is a float, and the kernel cannot read it exactly as an int");
    const std::pair<Attribute, std::string> inexact[] = {
        {{"scale", (1 << 24) + 1}, real},      {{"scale", INT64_MAX}, real},
        {{"scale", 16777217.0}, integer},      {{"scale", "2"}, integer},
        {{"scale", {1, 2}}, integer},          {{"scale", 2}, truth},
        {{"scale", {1, (1 << 24) + 1}}, reals}};
    for (const auto& [attr, op] : inexact) {
      EXPECT_TRUE(Contains(Through(entry, {attr}, op), "attribute scale is "));
      EXPECT_EQ(LastErrorKind(), ErrorKind::kBadInput);
    }
  }
  EXPECT_EQ(Through(Entry::kContext, {{"scale", 2}}, real), "0");  // as in CANN
}

}  // namespace
}  // namespace aicpu
