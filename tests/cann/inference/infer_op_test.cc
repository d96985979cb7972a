// Protos and registered rules, as InferOp, InferShape and RunOp use them.
#include "aicpu/aicpu.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "graph/operator_reg.h"
#include "infershape_elewise_util.h"
#include "support.h"

namespace gert::test {
namespace {

// What the rule of most ops here does, for the test that is running.
std::function<ge::graphStatus(InferShapeContext*)> shape_rule;
ge::graphStatus Rule(InferShapeContext* context) { return shape_rule(context); }

ge::graphStatus Rule(InferDataTypeContext* context) {
  OP_CHECK_IF(context->GetInputDataType(0) == ge::DT_BOOL, OP_LOGE(context, "no bools"), return ge::GRAPH_FAILED);
  return context->SetOutputDataType(0, ge::DT_BF16);
}

ge::graphStatus Rule(InferShapeRangeContext* /*context*/) { return ge::GRAPH_SUCCESS; }

template <typename Context>
ge::graphStatus Fails(Context* /*context*/) {
  return ge::GRAPH_FAILED;
}

IMPL_OP(Merged).InferDataType(Rule);
IMPL_OP_INFERSHAPE(Merged).InputsDataDependency({0}).InferShape(Rule).InferDataType(Fails);
IMPL_OP(Merged).InferShape(Fails).InferShapeRange(Rule);
IMPL_OP(Attrs).PrivateAttr("hidden", int64_t{8}).InferShape(Rule).PrivateAttr("text", "secret");
IMPL_OP(Optional).InferShape(Rule);
IMPL_OP(ThreeOptional).InferShape(Rule);
IMPL_OP(OptionalAndDynamic).InferShape(Rule);
IMPL_OP(Dynamic).InferShape(Rule);
IMPL_OP(TwoDynamic).InferShape(Rule);
IMPL_OP(NoOutputs).InferShape(Rule);
IMPL_OP(Texts).InferShape(Rule);
IMPL_OP(Symbols).InferShape(Rule);
IMPL_OP(NoProto).InferShape(Rule);
IMPL_OP(RepeatInterleave).InferShape(Rule);

}  // namespace
}  // namespace gert::test

// clang-format off
namespace ge {
REG_OP(Merged).INPUT(x, TensorType({DT_INT8})).OUTPUT(x, TensorType({DT_INT8})).OUTPUT(z, TensorType({DT_INT8}))
    .OP_END_FACTORY_REG(Merged)
REG_OP(Merged).OP_END_FACTORY_REG(Merged)
REG_OP(Attrs)
    .REQUIRED_ATTR(int, Int).ATTR(float, Float, 1.0).OUTPUT(y, TensorType::ALL()).ATTR(bool, Bool, true)
    .ATTR(string, String, "text").ATTR(type, Type, DT_BF16).ATTR(ints, ListInt, {-1, -2})
    .ATTR(floats, ListFloat, {}).ATTR(bools, ListBool, {true}).ATTR(types, ListType, {DT_INT8, DT_BOOL})
    .ATTR(strings, ListString, {"a", "b"}).ATTR(rows, ListListInt, {{1}, {2, 3}}).ATTR(tensor, Tensor, Tensor())
    .ATTR(zero, Float, 0)
    .OP_END_FACTORY_REG(Attrs)
REG_OP(Optional).INPUT(else, "T").OPTIONAL_INPUT(axes, "T").OPTIONAL_INPUT(strides, "T").OUTPUT(y, "T")
    .OP_END_FACTORY_REG(Optional)
REG_OP(ThreeOptional).OPTIONAL_INPUT(a, "T").INPUT(x, "T").OPTIONAL_INPUT(b, "T").OPTIONAL_INPUT(c, "T")
    .OP_END_FACTORY_REG(ThreeOptional)
REG_OP(OptionalAndDynamic).DYNAMIC_INPUT(x, "T").OPTIONAL_INPUT(a, "T").OP_END_FACTORY_REG(OptionalAndDynamic)
REG_OP(Dynamic).DYNAMIC_INPUT(x, "T").INPUT(axis, "I").OUTPUT(count, "I").DYNAMIC_OUTPUT(y, "T")
    .OP_END_FACTORY_REG(Dynamic)
REG_OP(TwoDynamic).DYNAMIC_INPUT(a, "T").DYNAMIC_INPUT(b, "T").OUTPUT(y, "T").OP_END_FACTORY_REG(TwoDynamic)
REG_OP(NoOutputs).INPUT(x, "T").OP_END_FACTORY_REG(NoOutputs)
REG_OP(Texts)
    .INPUT(condition, TensorType({DT_BOOL}))
    .INPUT(x, TensorType({BasicType(), DT_BOOL}))
    .INPUT(misspelt, TensorType({DI_UINT16, DT_INT32}))
    .INPUT(alone, TensorType({DT_FLOAT32}))
    .OUTPUT(only, TensorType({DT_BOOL}))
    .OUTPUT(same, TensorType( {BasicType(),DT_BOOL} ))
    .OUTPUT(misspelt, TensorType({DI_UINT16, DT_INT32}))
    .OUTPUT(alone, TensorType({DT_FLOAT32}))
    .OUTPUT(odd, ge::TensorType{(ge::DT_BF16)})
    .OUTPUT(open, TensorType{(DT_BF16, DT_FLOAT)})
    .OP_END_FACTORY_REG(Texts)
REG_OP(Symbols)
    .DATATYPE(T1, TensorType({DT_FLOAT})).INPUT(a, "T1").INPUT(b, "T2")
    .OUTPUT(promoted, "T3").OUTPUT(shared, "T1").OUTPUT(named, "dtype").OUTPUT(only, "U").OUTPUT(circular, "V")
    .ATTR(dtype, Int, DT_INT16)
    .DATATYPE(T3, Promote({"T1", "T2"})).DATATYPE(dtype, TensorType({DT_FLOAT})).DATATYPE(U, TensorType({DT_UINT8}))
    .DATATYPE(V, Promote({"V", "V"}))
    .OP_END_FACTORY_REG(Symbols)
REG_OP(Sets)
    .INPUT(a, TensorType::IndexNumberType()).INPUT(b, TensorType::IntegerDataType())
    .INPUT(c, TensorType::FloatingDataType()).INPUT(d, TensorType::FLOAT()).INPUT(e, TensorType::RealNumberType())
    .INPUT(f, TensorType(UnaryDataType)).INPUT(g, TensorType::NumberType()).INPUT(h, TensorType::BasicType())
    .INPUT(i, TensorType::ALL())
    .OP_END_FACTORY_REG(Sets)
}  // namespace ge
// clang-format on

namespace aicpu {
namespace {

using gert::InferShapeContext;
using gert::test::Dims;
using gert::test::shape_rule;
using DataTypes = std::vector<DataType>;

class Inference : public testing::Test {
 protected:
  void SetUp() override {
    shape_rule = [](InferShapeContext* /*context*/) { return ge::GRAPH_SUCCESS; };
  }

  // Has the rule look at its context.
  static void Inspect(const std::function<void(InferShapeContext&)>& look) {
    shape_rule = [look](InferShapeContext* context) {
      look(*context);
      return ge::GRAPH_SUCCESS;
    };
  }

  static std::vector<InputTensor> Scalars(const DataTypes& dtypes) {
    std::vector<InputTensor> inputs;
    for (DataType dtype : dtypes) inputs.emplace_back(dtype, nullptr, Dims());
    return inputs;
  }

  // "ok", or the message.
  std::string Infer(const char* op, const std::vector<InputTensor>& inputs, const std::vector<Attribute>& attrs = {}) {
    return InferOp(op, inputs, attrs, &specs_) == KERNEL_STATUS_OK ? "ok" : LastErrorMessage();
  }

  DataTypes Dtypes(const char* op, const DataTypes& inputs, const std::vector<Attribute>& attrs = {}) {
    EXPECT_EQ(Infer(op, Scalars(inputs), attrs), "ok");
    DataTypes dtypes;
    for (const TensorSpec& spec : specs_) dtypes.push_back(spec.dtype);
    return dtypes;
  }

  std::string InferNode() {
    CpuKernelContext ctx(HOST);
    ctx.Init(node_.get());
    return CpuKernelRegister::Instance().InferShape(ctx) == KERNEL_STATUS_OK ? "ok" : LastErrorMessage();
  }

  // From now on, `counts_` has the number of tensors that each input port got.
  void CountInputs() {
    Inspect([this](InferShapeContext& context) {
      counts_.clear();
      while (const auto* run = context.GetIrInputInstanceInfo(counts_.size())) counts_.push_back(run->GetInstanceNum());
    });
  }

  std::vector<TensorSpec> specs_;
  std::shared_ptr<NodeDef> node_ = CpuKernelUtils::CreateNodeDef();
  Dims counts_;
};

TEST_F(Inference, MergesRegistrationsByFieldAndKeepsTheFirst) {
  const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
  EXPECT_EQ(registry->GetOpImpl("Merged")->infer_shape_range(nullptr), ge::GRAPH_SUCCESS);
  EXPECT_EQ(registry->GetOpImpl("Optional")->infer_datatype, nullptr);
  EXPECT_EQ(registry->GetOpImpl("Sets"), nullptr);

  shape_rule = [](InferShapeContext* context) {
    EXPECT_EQ(context->GetOutputDesc(0)->GetDataType(), ge::DT_BF16);
    EXPECT_STREQ(context->GetNodeType(), "Merged");
    return Ops::Base::InferShape4Elewise(context);
  };
  for (const Dims& dims : {Dims{2, -1}, Dims{-2}, Dims(25, 1)}) {
    ASSERT_EQ(Infer("Merged", {{DT_DOUBLE, nullptr, dims}}), "ok");
    ASSERT_EQ(specs_.size(), 2U);
    EXPECT_EQ(std::pair(specs_[0].dtype, specs_[0].dims), std::pair(DT_BFLOAT16, dims));
    EXPECT_EQ(std::pair(specs_[1].dtype, specs_[1].dims), std::pair(DT_UNDEFINED, Dims()));
  }
}

TEST_F(Inference, PassesValuesAndFormatsAndNullForTheUnknown) {
  float data[2] = {};
  Inspect([&](InferShapeContext& context) {
    EXPECT_EQ(context.GetInputTensor(0)->GetAddr(), data);
    EXPECT_EQ(context.GetInputTensor(0)->GetStorageShape(), gert::Shape{2});
    EXPECT_EQ(context.GetInputDesc(0)->GetOriginFormat(), ge::FORMAT_NHWC);
    EXPECT_EQ(context.GetInputTensor(1)->GetAddr(), nullptr);
    EXPECT_NE(context.GetInputTensor(2)->GetAddr(), nullptr);
    *context.GetOutputShape(0) = {7};
  });
  NodeDefBuilder builder(node_.get(), "", "Optional");
  builder.Input({"x", DT_INT8, {2}, data, FORMAT_NHWC}).Input({"unknown", DT_INT8, {2}}).Input({"empty", DT_INT8, {0}});
  builder.Output({"y", DT_FLOAT, {}});
  EXPECT_EQ(InferNode(), "ok");
  EXPECT_EQ(node_->MutableOutputs(0)->CalcDataSizeByShape(), 7);
}

TEST_F(Inference, ReportsTheFirstErrorOrTheLikelyCause) {
  EXPECT_EQ(Infer("Merged", Scalars({DT_BOOL})), "Merged: no bools");
  shape_rule = [](InferShapeContext* context) {
    OP_LOGE(context->GetNodeName(), "first %s %s", 1);
    OP_LOGE(context, "second");
    return 7U;
  };
  EXPECT_EQ(InferOp("Merged", Scalars({DT_INT8}), {}, &specs_), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "Merged: first 1 %s");
  shape_rule = gert::test::Fails<InferShapeContext>;
  EXPECT_EQ(Infer("Merged", Scalars({DT_INT8})),
            "Merged: its shape rule failed; it reads the value of x, whose data is null");
  shape_rule = [](InferShapeContext*) -> ge::graphStatus { throw std::runtime_error("thrown"); };
  EXPECT_EQ(Infer("Merged", Scalars({DT_INT8})), "Merged: thrown");
  EXPECT_NE(Infer("NoProto", {}).find("no proto"), std::string::npos);
  EXPECT_TRUE(specs_.empty());
}

TEST_F(Inference, RefusesRanksOver25) {
  EXPECT_NE(Infer("Merged", {{DT_INT8, nullptr, Dims(99, 1)}}).find("rank 99"), std::string::npos);
  EXPECT_EQ(Infer("Merged", {{DT_INT8, nullptr, Dims(26, 1)}}),
            "Merged: input 0 has rank 26, but inference allows at most 25 dims");
  const char* message = "Merged: output 1 has too high a rank, but inference allows at most 25 dims";
  Inspect([](InferShapeContext& context) { context.GetOutputShape(1)->SetDimNum(26); });
  EXPECT_EQ(Infer("Merged", Scalars({DT_INT8})), message);
  Inspect([](InferShapeContext& context) { (*context.GetOutputShape(1) = *context.GetInputShape(0)).AppendDim(1); });
  EXPECT_EQ(Infer("Merged", {{DT_INT8, nullptr, Dims(25, 1)}}), message);
}

template <typename T>
std::vector<T> ListAt(const gert::RuntimeAttrs& attrs, size_t index) {
  const auto* list = attrs.GetAttrPointer<gert::TypedContinuousVector<T>>(index);
  return std::vector<T>(list->GetData(), list->GetData() + list->GetSize());
}

TEST_F(Inference, GivesAttributesInTheProtosOrderWithItsDefaults) {
  Inspect([](InferShapeContext& context) {
    const gert::RuntimeAttrs& attrs = *context.GetAttrs();
    ASSERT_EQ(attrs.GetAttrNum(), 15U);
    EXPECT_EQ(std::tuple(*attrs.GetInt(0), *attrs.GetFloat(1), *attrs.GetBool(2)), std::tuple(5, 1.0F, true));
    EXPECT_STREQ(attrs.GetStr(3), "text");
    EXPECT_EQ(*attrs.GetAttrPointer<ge::DataType>(4), ge::DT_BF16);
    EXPECT_EQ(ListAt<int64_t>(attrs, 5), (Dims{-1, -2}));
    EXPECT_TRUE(ListAt<float>(attrs, 6).empty());
    EXPECT_EQ(ListAt<bool>(attrs, 7), std::vector<bool>{true});
    EXPECT_EQ(ListAt<ge::DataType>(attrs, 8), (std::vector{ge::DT_INT8, ge::DT_BOOL}));
    EXPECT_EQ(attrs.GetAttrPointer<gert::ContinuousVector>(9)->GetSize(), 2U);
    EXPECT_EQ(attrs.GetListListInt(10)->Get(1)->GetSize(), 2U);
    EXPECT_EQ(attrs.GetTensor(11)->GetAddr(), nullptr);
    EXPECT_EQ(std::pair(*attrs.GetFloat(12), *attrs.GetInt(13)), std::pair(0.0F, int64_t{8}));
    EXPECT_STREQ(attrs.GetStr(14), "given");
  });
  EXPECT_EQ(Infer("Attrs", {}, {{"text", "given"}, {"unknown", 1}, {"int", 5}}), "ok");
}

TEST_F(Inference, ConvertsAttributesToTheProtosKinds) {
  Inspect([](InferShapeContext& context) {
    const gert::RuntimeAttrs& attrs = *context.GetAttrs();
    EXPECT_EQ(std::tuple(*attrs.GetInt(0), *attrs.GetFloat(1), *attrs.GetBool(2)), std::tuple(9, 3.0F, false));
    EXPECT_EQ(*attrs.GetAttrPointer<ge::DataType>(4), ge::DT_INT32);
    EXPECT_TRUE(ListAt<int64_t>(attrs, 5).empty());
    EXPECT_EQ(ListAt<float>(attrs, 6), (std::vector<float>{1, 2}));
    EXPECT_EQ(ListAt<bool>(attrs, 7), (std::vector<bool>{false, true}));
    EXPECT_EQ(ListAt<ge::DataType>(attrs, 8), (std::vector{ge::DT_FLOAT16, ge::DT_INT8}));
    EXPECT_EQ(attrs.GetListListInt(10)->GetSize(), 0U);
  });
  EXPECT_EQ(Infer("Attrs", {},
                  {{"int", DT_INT64},
                   {"float", 3},
                   {"bool", 0},
                   {"type", 3},
                   {"ints", std::vector<float>()},
                   {"floats", {1, 2}},
                   {"bools", {0, 1}},
                   {"types", {1, 2}},
                   {"rows", Dims()}}),
            "ok");
}

TEST_F(Inference, NamesAnAttributeThatIsMissingOrOfTheWrongKind) {
  EXPECT_EQ(Infer("Attrs", {}), "Attrs: attribute int is required, but is missing");
  const std::pair<Attribute, const char*> cases[] = {{{"float", "1"}, "float is a string, but must be a float"},
                                                     {{"bool", 2}, "bool is an int, but must be a bool"},
                                                     {{"type", -1}, "type is an int, but must be a dtype"},
                                                     {{"hidden", 1.5}, "hidden is a float, but must be an int"},
                                                     {{"ints", 1}, "ints is an int, but must be a list of ints"}};
  for (const auto& [attr, message] : cases) {
    EXPECT_EQ(Infer("Attrs", {}, {{"int", 1}, attr}), std::string("Attrs: attribute ") + message);
  }
}

TEST_F(Inference, FillsOptionalInputsInOrderOrByName) {
  CountInputs();
  EXPECT_EQ(Infer("Optional", Scalars(DataTypes(2))), "ok");
  EXPECT_EQ(counts_, (Dims{1, 1, 0}));
  NodeDefBuilder(node_.get(), "", "Optional").Input({"x", {}, {}}).Input({"strides", {}, {}}).Output({});
  EXPECT_EQ(InferNode(), "ok");
  EXPECT_EQ(counts_, (Dims{1, 0, 1}));
  EXPECT_EQ(Infer("Optional", {}), "Optional: needs the inputs (else, [axes], [strides]), but has 0");
  EXPECT_EQ(Infer("Optional", Scalars(DataTypes(4))),
            "Optional: needs the inputs (else, [axes], [strides]), but has 4");
}

TEST_F(Inference, FillsOptionalInputsOfWhichOnlySomeHaveNames) {
  CountInputs();
  const auto count = [this](const char* op, const std::vector<std::string>& names) {
    node_ = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node_.get(), "", op);
    for (const std::string& name : names) builder.Input({name, {}, {}});
    EXPECT_EQ(InferNode(), "ok");
    return counts_;
  };
  EXPECT_EQ(count("ThreeOptional", {"x", "b", ""}), (Dims{0, 1, 1, 1}));
  EXPECT_EQ(count("ThreeOptional", {"", "", "c"}), (Dims{1, 1, 0, 1}));
  EXPECT_EQ(count("ThreeOptional", {"x", "c"}), (Dims{0, 1, 0, 1}));
  EXPECT_EQ(count("ThreeOptional", {"c", "x", "b", "a"}), (Dims{1, 1, 1, 1}));
  EXPECT_EQ(count("OptionalAndDynamic", {"", "", ""}), (Dims{3, 0}));
  EXPECT_EQ(count("OptionalAndDynamic", {"", "", "a"}), (Dims{2, 1}));
}

TEST_F(Inference, SharesTheSurplusAmongDynamicInputs) {
  CountInputs();
  EXPECT_EQ(Infer("TwoDynamic", Scalars(DataTypes(6))), "ok");
  EXPECT_EQ(counts_, (Dims{3, 3}));
  EXPECT_EQ(Infer("TwoDynamic", Scalars(DataTypes(5))), "TwoDynamic: needs the inputs (a..., b...), but has 5");
  specs_.resize(2);
  EXPECT_EQ(Infer("Dynamic", Scalars(DataTypes(4))), "ok");
  EXPECT_EQ(counts_, (Dims{3, 1}));
}

TEST_F(Inference, CountsDynamicOutputsFromTheCaller) {
  EXPECT_EQ(Infer("Dynamic", Scalars(DataTypes(2))),
            "Dynamic: needs the outputs (count, y...), but has 0; give the context, or InferOp's vector, an element "
            "for each");
  specs_.resize(3);
  EXPECT_EQ(Dtypes("Dynamic", {DT_INT8, DT_INT64}), (DataTypes{DT_INT64, DT_INT8, DT_INT8}));
  EXPECT_EQ(Dtypes("NoOutputs", {DT_INT8}), DataTypes());

  Inspect([](InferShapeContext& context) { EXPECT_EQ(context.GetComputeNodeOutputNum(), 2U); });
  NodeDefBuilder(node_.get(), "", "Dynamic").Input({}).Input({}).Output({}).Output({});
  EXPECT_EQ(InferNode(), "ok");
  node_->SetOpType("Optional");
  EXPECT_EQ(InferNode(), "Optional: needs the outputs (y), but has 2");
}

TEST_F(Inference, TakesDtypesFromTheTextOfTheProto) {
  EXPECT_EQ(Dtypes("Texts", {DT_UINT8, DT_DOUBLE, DT_UINT16, DT_FLOAT}),
            (DataTypes{DT_BOOL, DT_DOUBLE, DT_UINT16, DT_FLOAT, DT_BFLOAT16, DT_UNDEFINED}));
}

TEST_F(Inference, TakesDtypesFromSymbols) {
  EXPECT_EQ(Dtypes("Symbols", {DT_INT8, DT_INT8}), (DataTypes{DT_INT8, DT_INT8, DT_INT16, DT_UINT8, DT_UNDEFINED}));
  EXPECT_EQ(Dtypes("Symbols", {DT_INT8, DT_INT8}, {{"dtype", DT_DOUBLE}})[2], DT_DOUBLE);
  const DataType promotions[][3] = {{DT_BOOL, DT_UINT8, DT_UINT8},
                                    {DT_UINT8, DT_INT8, DT_INT16},
                                    {DT_UINT8, DT_INT32, DT_INT32},
                                    {DT_INT64, DT_FLOAT16, DT_FLOAT16},
                                    {DT_INT32, DT_BFLOAT16, DT_BFLOAT16},
                                    {DT_FLOAT16, DT_BFLOAT16, DT_FLOAT},
                                    {DT_BFLOAT16, DT_DOUBLE, DT_DOUBLE},
                                    {DT_FLOAT16, DT_COMPLEX32, DT_COMPLEX32},
                                    {DT_BFLOAT16, DT_COMPLEX32, DT_COMPLEX64},
                                    {DT_DOUBLE, DT_COMPLEX64, DT_COMPLEX128},
                                    {DT_UINT32, DT_FLOAT, DT_FLOAT},
                                    {DT_UINT32, DT_INT64, DT_UNDEFINED},
                                    {DT_QINT8, DT_FLOAT, DT_UNDEFINED}};
  for (const auto& [a, b, common] : promotions) {
    EXPECT_EQ(Dtypes("Symbols", {a, b})[0], common);
    EXPECT_EQ(Dtypes("Symbols", {b, a})[0], common);
  }
}

TEST_F(Inference, HasOneFormOfSchemaForProtosAndBuiltInOps) {
  const OperatorSchema* sets = FindSchema("Sets");
  Dims sizes;
  for (const auto& port : sets->inputs) sizes.push_back(port.dtypes.size());
  EXPECT_EQ(sizes, (Dims{2, 8, 3, 3, 12, 7, 18, 20, 23}));
  EXPECT_EQ(sets->inputs[3].dtypes, (DataTypes{DT_FLOAT, DT_FLOAT16, DT_BFLOAT16}));

  const OperatorSchema* scatter = FindSchema("ScatterElements");
  EXPECT_EQ(scatter->inputs[1].name, "indices");
  EXPECT_EQ(scatter->inputs[1].dtypes, sets->inputs[1].dtypes);
  EXPECT_EQ(scatter->outputs[0].same_dtype_as, "data");
  EXPECT_EQ(scatter->attrs[1].default_value->GetString(), "none");
  EXPECT_EQ(FindSchema("NoProto"), nullptr);
}

TEST_F(Inference, TellsAHostWhatAProtoDeclares) {
  OperatorSchema schema;
  ASSERT_EQ(GetSchema("Dynamic", &schema), KERNEL_STATUS_OK);
  EXPECT_EQ(schema.inputs[0].arity, OperatorSchema::Arity::kDynamic);
  EXPECT_EQ(schema.inputs[0].dtypes, DataTypes());
  EXPECT_EQ(schema.outputs[0].same_dtype_as, "axis");

  ASSERT_EQ(GetSchema("Texts", &schema), KERNEL_STATUS_OK);
  EXPECT_EQ(schema.inputs[2].dtypes, DataTypes{DT_INT32});
  EXPECT_EQ(schema.outputs[1].same_dtype_as, "");  // the same list is no promise of the same dtype

  ASSERT_EQ(GetSchema("Attrs", &schema), KERNEL_STATUS_OK);
  EXPECT_EQ(schema.attrs[0].kind, OperatorSchema::AttrKind::kInt);
  EXPECT_EQ(schema.attrs[0].default_value, nullptr);
  EXPECT_EQ(schema.attrs[5].default_value->GetListInt(), (Dims{-1, -2}));
  EXPECT_EQ(schema.attrs[6].kind, OperatorSchema::AttrKind::kListFloat);
}

TEST_F(Inference, ReplacesABuiltInRuleAndIsNotConsultedByARun) {
  Inspect([](InferShapeContext& context) { *context.GetOutputShape(0) = {*context.GetAttrs()->GetInt(0)}; });
  const int16_t x[] = {1, 2};
  const int32_t repeats = 2;
  const std::vector<InputTensor> inputs = {{x, {2}}, {&repeats, {}}};
  ASSERT_EQ(Infer("RepeatInterleave", inputs), "ok");
  EXPECT_EQ(std::pair(specs_[0].dtype, specs_[0].dims), std::pair(DT_INT16, Dims{1000}));
  std::vector<int16_t> y(4);
  EXPECT_EQ(RunOp("RepeatInterleave", inputs, {{y.data(), {4}}}), KERNEL_STATUS_OK);
  EXPECT_EQ(y, (std::vector<int16_t>{1, 1, 2, 2}));
}

TEST_F(Inference, OnlyRunOpGivesAKernelTheDefaultsAndNeitherChecks) {
  static std::string seen;
  struct Kernel : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override {
      seen.clear();
      for (const char* name : {"int", "hidden", "floats"}) seen += ctx.GetAttr(name) != nullptr ? name : "-";
      if (AttrValue* attr = ctx.GetAttr("string")) seen += ' ' + attr->GetString();
      if (AttrValue* attr = ctx.GetAttr("strings")) attr->AddListString("changed");
      if (AttrValue* attr = ctx.GetAttr("strings")) seen += std::to_string(attr->ListStringSize());
      return KERNEL_STATUS_OK;
    }
  };
  RegistCpuKernel("Attrs", [] { return MakeShared<Kernel>(); });
  shape_rule = nullptr;
  EXPECT_EQ(RunOp("Attrs", Scalars(DataTypes(3)), {}), KERNEL_STATUS_OK);
  EXPECT_EQ(seen, "--floats text3");
  EXPECT_EQ(RunOp("Attrs", {}, {}, {{"string", "mine"}, {"int", "wrong kind"}}), KERNEL_STATUS_OK);
  EXPECT_EQ(seen, "int-floats mine3");

  node_->SetOpType("Attrs");
  CpuKernelContext ctx(HOST);
  ctx.Init(node_.get());
  EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK);
  EXPECT_EQ(seen, "---");
}

TEST_F(Inference, RunOpNamesTheInputsWhosePortsArePlain) {
  static std::string seen;
  struct Kernel : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override {
      for (uint32_t i = 0; i < ctx.GetInputsSize(); ++i) seen += CpuKernelUtils::GetTensorName(ctx.Input(i)) + ',';
      return KERNEL_STATUS_OK;
    }
  };
  for (const char* op : {"Optional", "ThreeOptional", "Dynamic"}) {
    RegistCpuKernel(op, [] { return MakeShared<Kernel>(); });
    EXPECT_EQ(RunOp(op, Scalars(DataTypes(2)), {}), KERNEL_STATUS_OK);
  }
  EXPECT_EQ(seen, "else,axes,,,,,");
}

}  // namespace
}  // namespace aicpu
