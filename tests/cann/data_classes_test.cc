// CANN's statuses, and its tensor, attribute, node, context and builder.
#include "aicpu/errors.h"
#include "support.h"

namespace aicpu::test {
namespace {

static_assert(std::is_same_v<KernelStatus, uint32_t> && std::is_same_v<decltype(KERNEL_STATUS_OK), const uint32_t>);
static_assert(KERNEL_STATUS_OK == 0 && KERNEL_STATUS_PARAM_INVALID == 1 && KERNEL_STATUS_INNER_ERROR == 2);
static_assert(!std::is_default_constructible_v<Tensor> && !std::is_default_constructible_v<TensorShape>);
static_assert(!std::is_copy_constructible_v<AttrValue> && !std::is_move_constructible_v<CpuKernelContext>);
static_assert(!std::is_convertible_v<DeviceType, CpuKernelContext>);

TEST(Tensor, StartsAsAFloatScalarWithNoData) {
  const auto tensor = CpuKernelUtils::CreateNodeDef()->AddOutputs();
  EXPECT_EQ(tensor->GetDataType(), DT_FLOAT);
  EXPECT_EQ(tensor->GetData(), nullptr);
  EXPECT_EQ(tensor->GetDataSize(), 0U);
  EXPECT_EQ(tensor->GetTensorShape()->GetDims(), 0);
  EXPECT_EQ(tensor->GetTensorShape()->GetFormat(), FORMAT_NCHW);
}

TEST(Tensor, CopiesAliasAndTheShapeIsLive) {
  const auto tensor = TensorOf({2});
  int data = 0;
  Tensor alias = *tensor;
  alias.SetData(&data);
  alias.SetDataSize(8);
  alias.SetDataType(static_cast<DataType>(99));
  TensorShape shape = *std::as_const(*tensor).GetTensorShape();
  shape.SetDimSizes({3, 4});
  EXPECT_EQ(tensor->GetData(), &data);
  EXPECT_EQ(tensor->GetDataType(), 99);
  EXPECT_EQ(tensor->GetTensorShape()->GetDimSizes(), (Dims{3, 4}));
  EXPECT_EQ(tensor->GetDataSize(), 8U);
}

TEST(Tensor, SetTensorShapeCopiesDimsAndAllBitsOfTheFormat) {
  const auto format = static_cast<Format>(0x03001200 | FORMAT_FRACTAL_Z);
  const auto source = TensorOf({5, 6})->GetTensorShape();
  source->SetFormat(format);
  const auto tensor = TensorOf({1});
  EXPECT_TRUE(tensor->SetTensorShape(source.get()));
  source->SetDimSizes({7});
  EXPECT_TRUE(tensor->SetTensorShape(tensor->GetTensorShape().get()));
  EXPECT_FALSE(tensor->SetTensorShape(nullptr));
  EXPECT_EQ(tensor->GetTensorShape()->GetDimSizes(), (Dims{5, 6}));
  EXPECT_EQ(tensor->GetTensorShape()->GetFormat(), format);
}

TEST(Tensor, CountsElementsAndBytes) {
  const std::tuple<Dims, int64_t, int64_t> cases[] = {
      {{}, 1, 4},         {{2, 3}, 6, 24},   {{2, 0}, 0, 0},           {{2, -1}, -1, -1},
      {{-2, -3}, -1, -1}, {{0, -1}, -1, -1}, {{INT64_MAX, 2}, -1, -1}, {{INT64_MAX}, INT64_MAX, -1}};
  for (const auto& [dims, elements, bytes] : cases) {
    SCOPED_TRACE(testing::PrintToString(dims));
    const auto tensor = TensorOf(dims);
    EXPECT_EQ(tensor->NumElements(), elements);
    EXPECT_EQ(tensor->GetTensorShape()->NumElements(), elements);
    EXPECT_EQ(tensor->CalcDataSizeByShape(), bytes);
  }
  const auto strings = TensorOf({2});
  strings->SetDataType(DT_STRING);
  EXPECT_EQ(strings->CalcDataSizeByShape(), -1);
}

TEST(TensorShape, AMissingDimIsZero) {
  const auto shape = TensorOf({4, 5})->GetTensorShape();
  EXPECT_EQ(shape->GetDims(), 2);
  EXPECT_EQ(shape->GetDimSize(1), 5);
  EXPECT_EQ(shape->GetDimSize(2), 0);
  EXPECT_EQ(shape->GetDimSize(-1), 0);
}

// What each getter gives.
auto Read(const AttrValue* attr) {
  return std::tuple(attr->GetInt(), attr->GetBool(), attr->GetFloat(), attr->GetString(), attr->GetDataType(),
                    attr->GetListInt(), attr->GetListFloat());
}
using Reading = decltype(Read(nullptr));

template <typename T>
Reading Only(const T& value) {
  Reading reading;
  std::get<T>(reading) = value;
  return reading;
}

TEST(AttrValue, HoldsOneKindAndConvertsNothing) {
  const auto attr = CpuKernelUtils::CreateAttrValue();
  EXPECT_EQ(Read(attr.get()), Reading());
  attr->SetInt(1);
  EXPECT_EQ(Read(attr.get()), Only<int64_t>(1));
  attr->SetBool(true);
  EXPECT_EQ(Read(attr.get()), Only(true));
  attr->SetFloat(2.5F);
  EXPECT_EQ(Read(attr.get()), Only(2.5F));
  attr->SetString("text");
  EXPECT_EQ(Read(attr.get()), Only<std::string>("text"));
  attr->SetDataType(DT_INT8);
  EXPECT_EQ(Read(attr.get()), Only(DT_INT8));
  attr->SetListInt({1, 2});
  attr->SetListInt({3});
  EXPECT_EQ(Read(attr.get()), Only(Dims{1, 2, 3}));
  attr->SetListFloat({1});
  attr->SetListFloat({2});
  EXPECT_EQ(Read(attr.get()), Only(std::vector<float>{1, 2}));
}

TEST(AttrValue, AppendsToEachFlatList) {
  const auto attr = CpuKernelUtils::CreateAttrValue();
  const auto sizes = [&] {
    return Dims{attr->ListIntSize(), attr->ListFloatSize(), attr->ListStringSize(), attr->ListBoolSize(),
                attr->ListDataTypeSize()};
  };
  attr->AddListInt(1);
  attr->AddListInt(2);
  EXPECT_EQ(attr->GetListInt(), (Dims{1, 2}));
  EXPECT_EQ(sizes(), (Dims{2, 0, 0, 0, 0}));
  attr->AddListFloat(0.5F);
  EXPECT_EQ(attr->GetListFloat(), std::vector<float>{0.5F});
  EXPECT_EQ(sizes(), (Dims{0, 1, 0, 0, 0}));
  attr->AddListString("a");
  attr->SetListString({"b", "c"});
  EXPECT_EQ(attr->GetListString(), (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(sizes(), (Dims{0, 0, 3, 0, 0}));
  attr->AddListBool(true);
  attr->SetListBool({false});
  EXPECT_EQ(attr->GetListBool(), (std::vector<bool>{true, false}));
  EXPECT_EQ(sizes(), (Dims{0, 0, 0, 2, 0}));
  attr->AddListDataType(DT_INT8);
  attr->SetListDataType({DT_BOOL});
  EXPECT_EQ(attr->GetListDataType(), (std::vector<DataType>{DT_INT8, DT_BOOL}));
  EXPECT_EQ(sizes(), (Dims{0, 0, 0, 0, 2}));
  EXPECT_EQ(Read(attr.get()), Reading());
  attr->SetInt(1);
  EXPECT_EQ(sizes(), Dims(5));
}

TEST(AttrValue, ReplacesAListOfLists) {
  const auto attr = CpuKernelUtils::CreateAttrValue();
  EXPECT_TRUE(attr->GetListListInt().empty());
  attr->SetListListInt({{9}});
  attr->SetListListInt({{1, 2}, {}, {3}});
  EXPECT_EQ(attr->GetListListInt(), (std::vector<Dims>{{1, 2}, {}, {3}}));
}

Dims DimsOf(const Tensor& tensor) { return tensor.GetTensorShape()->GetDimSizes(); }

TEST(AttrValue, CopiesATensorButForItsDataAndGivesALiveView) {
  int data = 0;
  auto tensor = TensorOf({2});
  tensor->SetData(&data);
  tensor->SetDataSize(4);
  tensor->SetDataType(DT_INT16);
  CpuKernelUtils::SetTensorName("name", tensor);
  const auto attr = CpuKernelUtils::CreateAttrValue();
  EXPECT_TRUE(attr->SetTensor(tensor.get()));
  tensor->GetTensorShape()->SetDimSizes({3});
  tensor->SetDataType(DT_BOOL);
  CpuKernelUtils::SetTensorName("other", tensor);
  EXPECT_FALSE(attr->SetTensor(nullptr));
  EXPECT_TRUE(attr->SetTensor(attr->GetTensor().get()));

  const auto held = std::as_const(*attr).GetTensor();
  EXPECT_EQ(DimsOf(*held), Dims{2});
  EXPECT_EQ(held->GetDataType(), DT_INT16);
  EXPECT_EQ(held->GetDataSize(), 4U);
  EXPECT_EQ(held->GetData(), &data);
  EXPECT_EQ(CpuKernelUtils::GetTensorName(held.get()), "name");
  held->SetDataSize(2);
  EXPECT_EQ(attr->GetTensor()->GetDataSize(), 2U);
  EXPECT_EQ(attr->GetTensorShape()->GetDims(), 0);
}

TEST(AttrValue, CopiesAShapeWithItsFlagAndGivesALiveView) {
  const auto shape = CpuKernelUtils::CreateTensorShape();
  EXPECT_FALSE(shape->GetUnknownRank());
  shape->SetDimSizes({2, 3});
  shape->SetUnknownRank(true);
  EXPECT_EQ(shape->NumElements(), 6);
  const auto tensor = CpuKernelUtils::CreateTensor();
  tensor->SetTensorShape(shape.get());
  EXPECT_TRUE(tensor->GetTensorShape()->GetUnknownRank());

  const auto attr = CpuKernelUtils::CreateAttrValue();
  EXPECT_TRUE(attr->SetTensorShape(shape.get()));
  EXPECT_FALSE(attr->SetTensorShape(nullptr));
  attr->GetTensorShape()->SetDimSizes({4});
  EXPECT_EQ(shape->GetDimSizes(), (Dims{2, 3}));
  EXPECT_EQ(attr->GetTensorShape()->GetDimSizes(), Dims{4});
  EXPECT_TRUE(attr->GetTensorShape()->GetUnknownRank());
  EXPECT_EQ(attr->GetTensor()->GetData(), nullptr);
}

TEST(AttrValue, AppendsTensorsAndShapesAndCountsThoseNotNull) {
  const auto tensor = TensorOf({5});
  const auto attr = CpuKernelUtils::CreateAttrValue();
  attr->AddListTensor()->GetTensorShape()->SetDimSizes({1});
  EXPECT_EQ(attr->SetListTensor({tensor.get(), nullptr, tensor.get()}), 2U);
  attr->GetListTensor()[3].GetTensorShape()->SetDimSizes({6});
  std::vector<Dims> dims;
  for (const Tensor& item : attr->GetListTensor()) dims.push_back(DimsOf(item));
  EXPECT_EQ(dims, (std::vector<Dims>{{1}, {5}, {}, {6}}));
  EXPECT_EQ(std::pair(attr->ListTensorSize(), attr->ListTensorShapeSize()), std::pair(4, 0));

  attr->AddListTensorShape()->SetDimSizes({1});
  EXPECT_EQ(attr->SetListTensorShape({nullptr, tensor->GetTensorShape().get()}), 1U);
  attr->GetListTensorShape()[1].SetDimSizes({7});
  dims.clear();
  for (const TensorShape& item : attr->GetListTensorShape()) dims.push_back(item.GetDimSizes());
  EXPECT_EQ(dims, (std::vector<Dims>{{1}, {7}, {5}}));
  EXPECT_EQ(std::pair(attr->ListTensorSize(), attr->ListTensorShapeSize()), std::pair(0, 3));
}

TEST(NodeDef, CopiesTensorsInAttributesDeeply) {
  const auto node = NodeDefBuilder::CreateNodeDef();
  const auto attr = CpuKernelUtils::CreateAttrValue();
  attr->SetTensor(TensorOf({1}).get());
  node->AddAttrs("one", attr.get());
  attr->GetTensor()->GetTensorShape()->SetDimSizes({2});
  const auto item = attr->AddListTensorShape();
  node->AddAttrs("list", attr.get());
  item->SetDimSizes({3});
  EXPECT_EQ(DimsOf(*node->Attrs().at("one")->GetTensor()), Dims{1});
  EXPECT_EQ(node->Attrs().at("list")->GetListTensorShape().at(0).GetDims(), 0);
}

TEST(NodeDef, GivesLiveViewsOfItsTensors) {
  const auto node = CpuKernelUtils::CreateNodeDef();
  node->AddInputs();
  node->AddInputs()->SetDataType(DT_BOOL);
  node->AddOutputs()->SetDataSize(3);
  EXPECT_EQ(node->InputsSize(), 2);
  EXPECT_EQ(node->OutputsSize(), 1);
  EXPECT_EQ(node->MutableInputs(1)->GetDataType(), DT_BOOL);
  EXPECT_EQ(node->MutableOutputs(0)->GetDataSize(), 3U);
  for (int32_t index : {-1, 2}) {
    EXPECT_EQ(node->MutableInputs(index), nullptr);
    EXPECT_EQ(node->MutableOutputs(index), nullptr);
  }
}

TEST(NodeDef, CopiesAnAttributeAndKeepsTheFirst) {
  const auto node = CpuKernelUtils::CreateNodeDef();
  const auto attr = CpuKernelUtils::CreateAttrValue();
  attr->SetInt(1);
  EXPECT_TRUE(node->AddAttrs("a", attr.get()));
  attr->SetInt(2);
  EXPECT_FALSE(node->AddAttrs("a", attr.get()));
  EXPECT_FALSE(node->AddAttrs("b", nullptr));
  ASSERT_EQ(node->Attrs().size(), 1U);
  EXPECT_EQ(node->Attrs().at("a")->GetInt(), 1);
}

TEST(NodeDef, SerializesReadably) {
  Node node("Add");
  node.build.Input({"x", DT_INT32, {2, 3}, nullptr}).Attr("axis", 1);
  std::string text;
  EXPECT_TRUE(node.def->SerializeToString(text));
  for (const char* part : {"Add", "x: int32 [2, 3]", "axis: 1"}) EXPECT_NE(text.find(part), std::string::npos) << text;
}

TEST(Context, SharesTheNodesTensors) {
  Node node("Unregistered");
  node.build.Input({"x", DT_STRING, {-5}, nullptr}).Output({"y", DT_FLOAT, {1}, nullptr});
  const CpuKernelContext& ctx = node.Context();
  EXPECT_EQ(ctx.GetOpType(), "Unregistered");
  EXPECT_EQ(ctx.GetInputsSize(), 1U);
  EXPECT_EQ(ctx.GetOutputsSize(), 1U);
  EXPECT_EQ(ctx.Input(1), nullptr);
  EXPECT_EQ(ctx.Output(1), nullptr);
  EXPECT_EQ(ctx.GetAttr("absent"), nullptr);
  ctx.Output(0)->GetTensorShape()->SetDimSizes({8, 9});
  EXPECT_EQ(node.def->MutableOutputs(0)->GetTensorShape()->GetDimSizes(), (Dims{8, 9}));
  EXPECT_EQ(CpuKernelContext(HOST).Init(nullptr), KERNEL_STATUS_PARAM_INVALID);
}

TEST(Builder, WritesTensorsStraightIntoTheNode) {
  const auto node = CpuKernelUtils::CpuKernelUtils::CreateNodeDef();
  int16_t data[6] = {};
  NodeDefBuilder(node.get(), "name", "Op")
      .Input({"x", DT_INT16, {2, 3}, data})
      .Output({"y", DT_INT16, {2, 3}, nullptr, FORMAT_NHWC});
  EXPECT_EQ(node->GetOpType(), "Op");
  const auto x = node->MutableInputs(0);
  EXPECT_EQ(CpuKernelUtils::GetTensorName(x.get()), "x");
  EXPECT_EQ(x->GetData(), data);
  EXPECT_EQ(x->GetDataSize(), sizeof(data));
  EXPECT_EQ(x->GetTensorShape()->GetFormat(), FORMAT_NCHW);
  EXPECT_EQ(node->MutableOutputs(0)->GetDataSize(), 0U);
  EXPECT_EQ(node->MutableOutputs(0)->GetTensorShape()->GetFormat(), FORMAT_NHWC);
}

template <typename T>
Reading Built(const T& value) {
  Node node;
  node.build.Attr("a", value);
  return Read(node.def->Attrs().at("a").get());
}

TEST(Builder, DoesNotMakeADtypeWithNoWidthLookEmpty) {
  const auto node = CpuKernelUtils::CreateNodeDef();
  char data[3] = {};
  NodeDefBuilder(node.get(), "name", "Op").Input({"x", DT_STRING, {3}, data}).Input({"y", DT_STRING, {-1}, data});
  EXPECT_NE(node->MutableInputs(0)->GetDataSize(), 0U);
  EXPECT_EQ(node->MutableInputs(1)->GetDataSize(), 0U);
}

TEST(Builder, StoresEachKindOfAttribute) {
  EXPECT_EQ(Built(-3), Only<int64_t>(-3));
  EXPECT_EQ(Built(INT64_MAX), Only(INT64_MAX));
  EXPECT_EQ(Built(true), Only(true));
  EXPECT_EQ(Built(0.1F), Only(0.1F));
  EXPECT_EQ(Built(0.1), Only(0.1F));
  EXPECT_EQ(Built(std::string("text")), Only<std::string>("text"));
  EXPECT_EQ(Built("literal"), Only<std::string>("literal"));
  EXPECT_EQ(Built(DT_INT64), Only(DT_INT64));
  EXPECT_EQ(Built(Dims{1, 2}), Only(Dims{1, 2}));
  EXPECT_EQ(Built(std::vector<float>{1}), Only(std::vector<float>{1}));
  EXPECT_EQ(Built(nullptr), Reading());
  EXPECT_EQ(Built(static_cast<Tensor*>(nullptr)), Reading());
}

TEST(Builder, GivesABuiltInOpKindsThatItRefusesByName) {
  int32_t x = 1;
  int32_t y = 0;
  Node node("RepeatInterleave");
  node.build.Input({"x", DT_INT32, {1}, &x}).Input({"repeats", DT_INT32, {}, &x}).Output({"y", DT_INT32, {1}, &y});
  node.build.Attr("frameworks_own", Dims{1}, "shape");
  EXPECT_EQ(node.Run(), KERNEL_STATUS_OK);
  node.build.Attr("axis", std::vector<bool>{true});
  EXPECT_EQ(node.Run(), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "RepeatInterleave: attribute axis is a list of bools, but must be an int");
}

TEST(Builder, StoresListsShapesAndTensors) {
  const auto tensor = TensorOf({4});
  std::vector<Tensor*> tensors = {tensor.get()};
  const std::vector<Dims> rows = {{1}, {2, 3}};
  Node node;
  node.build.Attr("a", std::vector<bool>{true}).Attr("b", std::vector<std::string>{"x"});
  node.build.Attr("c", std::vector<DataType>{DT_INT8}).Attr("d", rows).Attr("e", tensor.get()).Attr("f", tensors);
  node.build.Attr("g", Dims{5, 6}, "shape").Attr("h", rows, "shape_list");
  node.build.Attr("none", Dims{5}, "shape_list").Attr("none", rows, "shape");
  const auto attrs = node.def->Attrs();
  EXPECT_EQ(attrs.at("e")->GetTensor()->NumElements(), 4);
  EXPECT_EQ(attrs.at("g")->GetTensorShape()->NumElements(), 30);
  EXPECT_EQ(attrs.at("d")->GetListListInt(), rows);
  EXPECT_EQ(attrs.at("h")->ListTensorShapeSize(), 2);
  std::string text;
  node.def->SerializeToString(text);
  EXPECT_EQ(
      text,
      "Op\n  attr a: [true]\n  attr b: [\"x\"]\n  attr c: [int8]\n  attr d: [[1], [2, 3]]\n  attr e: float32 [4]\n"
      "  attr f: [float32 [4]]\n  attr g: [5, 6]\n  attr h: [[1], [2, 3]]\n");
}

}  // namespace
}  // namespace aicpu::test
