// The three contexts, as their builders make them.
#include "op_infer_datatype_context_builder.h"
#include "op_infer_shape_range_context_builder.h"
#include "support.h"

namespace gert::test {
namespace {

TEST(ContextBuilder, NeedsATypeANameAndPorts) {
  using Builder = OpInferShapeContextBuilder;
  EXPECT_EQ(ContextHolder<InferShapeContext>().GetContext(), nullptr);
  EXPECT_EQ(Builder().OpName("name").IONum(1, 1).Build().GetContext(), nullptr);
  EXPECT_EQ(Builder().OpType("Type").IONum(1, 1).Build().GetContext(), nullptr);
  EXPECT_EQ(Named().IONum(0, 1).Build().GetContext(), nullptr);
  EXPECT_EQ(Named().IONum(1, 0).Build().GetContext(), nullptr);
}

TEST(ContextBuilder, MakesAContextThatOutlivesItAndStaysPut) {
  auto first = Named().IONum(1, 2).Build();
  InferShapeContext* context = first.GetContext();
  const auto second = std::move(first);
  EXPECT_EQ(second.GetContext(), context);
  EXPECT_STREQ(context->GetNodeType(), "Type");
  EXPECT_STREQ(context->GetNodeName(), "name");
  EXPECT_EQ(context->GetAttrs()->GetAttrNum(), 0U);
  EXPECT_EQ(*context->GetOutputShape(1), Shape());
  EXPECT_EQ(context->GetOutputShape(2), nullptr);
  EXPECT_EQ(context->GetInputShape(0), nullptr);
}

TEST(ContextBuilder, PrefersCountsOfInstances) {
  const auto count = [](const OpInferShapeContextBuilder& builder) {
    const auto holder = builder.Build();
    return std::pair<int, int>(holder.GetContext()->GetComputeNodeInputNum(),
                               holder.GetContext()->GetComputeNodeOutputNum());
  };
  EXPECT_EQ(count(Named().IONum(1, 1).IONum(5, 5)), std::pair(1, 1));
  EXPECT_EQ(count(Named().IONum(1, 1).IOInstanceNum({2, 0, 1}, {4}).IONum(5, 5)), std::pair(3, 4));
}

TEST(ShapeContext, FindsInputsByIndexAndByPort) {
  Tensor a = TensorOf({1}, ge::DT_INT8);
  Tensor b = TensorOf({2}, ge::DT_INT16);
  Tensor c = TensorOf({3}, ge::DT_INT32);
  auto builder = Named().IOInstanceNum({2, 0, 1}, {1}).InputTensors({&a, &b, &c, &a});
  builder.OutputTensorDesc(0, ge::DT_BOOL, ge::FORMAT_NC, ge::FORMAT_CN).OutputTensorDesc(1, ge::DT_BOOL, {}, {});
  const auto holder = builder.Build();
  const InferShapeContext& context = *holder.GetContext();
  EXPECT_EQ(context.GetInputTensor(2), &c);
  EXPECT_EQ(context.GetInputTensor(3), &a);  // whatever the counts
  EXPECT_EQ(context.GetInputTensor(4), nullptr);
  EXPECT_EQ(context.GetDynamicInputShape(0, 1), &b.GetOriginShape());
  EXPECT_EQ(context.GetDynamicInputTensor(0, 2), nullptr);
  EXPECT_EQ(context.GetOptionalInputShape(1), nullptr);
  EXPECT_EQ(context.GetOptionalInputDesc(1), nullptr);
  EXPECT_EQ(context.GetRequiredInputTensor(2), &c);
  EXPECT_EQ(context.GetRequiredInputShape(3), nullptr);
  EXPECT_EQ(context.GetRequiredInputDesc(2)->GetDataType(), ge::DT_INT32);
  EXPECT_EQ(context.GetInputDesc(1)->GetOriginFormat(), ge::FORMAT_NHWC);
  EXPECT_EQ(context.GetInputDesc(3), nullptr);
  EXPECT_EQ(context.GetOutputDesc(0)->GetDataType(), ge::DT_BOOL);
  EXPECT_EQ(context.GetOutputDesc(0)->GetStorageFormat(), ge::FORMAT_CN);
  EXPECT_EQ(context.GetOutputDesc(1), nullptr);
  EXPECT_EQ(context.GetIrInputInstanceInfo(0)->GetInstanceNum(), 2U);
  EXPECT_EQ(context.GetComputeNodeInfo()->GetInputInstanceInfo(1)->GetInstanceNum(), 0U);
  EXPECT_EQ(context.GetIrInputInstanceInfo(3), nullptr);
}

TEST(ShapeContext, LosesAnInputThatIsNulledThroughACast) {
  const ShapeContext context({TensorOf({1}), TensorOf({2})});
  auto* raw = reinterpret_cast<KernelRunContext*>(context.get());
  ASSERT_EQ(raw->input_size, 2U);
  raw->values[0]->data.pointer = nullptr;
  EXPECT_EQ(context.get()->GetInputShape(0), nullptr);
  EXPECT_EQ(context.get()->GetRequiredInputTensor(0), nullptr);
  EXPECT_EQ(*context.get()->GetInputShape(1), Shape{2});
}

// AddressSanitizer sees any read past the shapes.
TEST(ShapeContext, TakesShapesThatAreCastToTensors) {
  Shape shape = {1, 2};
  StorageShape both = {{3}, {4}};
  const auto holder =
      Named().IONum(2, 1).InputTensors({reinterpret_cast<Tensor*>(&shape), reinterpret_cast<Tensor*>(&both)}).Build();
  EXPECT_EQ(*holder.GetContext()->GetInputShape(0), shape);
  EXPECT_EQ(*holder.GetContext()->GetInputShape(1), Shape{3});
}

TEST(DataTypeContext, ReadsAndSetsDtypes) {
  auto builder = Named<OpInferDataTypeContextBuilder>().IOInstanceNum({0, 2}, {1}).OutputTensorDesc(0, {}, {});
  builder.InputTensorDesc(0, ge::DT_INT8, {}, {})
      .InputTensorDesc(1, ge::DT_BF16, {}, {})
      .InputTensorDesc(2, {}, {}, {});
  const auto holder = builder.Build();
  InferDataTypeContext& context = *holder.GetContext();
  EXPECT_EQ(context.GetInputDataType(0), ge::DT_INT8);
  EXPECT_EQ(context.GetInputDataType(2), ge::DT_UNDEFINED);
  EXPECT_EQ(context.GetOptionalInputDataType(0), ge::DT_UNDEFINED);
  EXPECT_EQ(context.GetRequiredInputDataType(1), ge::DT_INT8);
  EXPECT_EQ(context.GetDynamicInputDataType(1, 1), ge::DT_BF16);
  EXPECT_EQ(context.GetOutputDataType(0), ge::DT_MAX);
  EXPECT_EQ(context.SetOutputDataType(0, ge::DT_BOOL), ge::GRAPH_SUCCESS);
  EXPECT_EQ(context.GetOutputDataType(0), ge::DT_BOOL);
  EXPECT_EQ(context.SetOutputDataType(1, ge::DT_BOOL), ge::GRAPH_FAILED);
  EXPECT_EQ(context.GetOutputDataType(1), ge::DT_UNDEFINED);
}

TEST(RangeContext, ReadsAndSetsBounds) {
  Tensor min = TensorOf({1}, ge::DT_INT8);
  Tensor max = TensorOf({-1}, ge::DT_INT8);
  Range range(&min, &max);
  auto builder = Named<OpInferShapeRangeContextBuilder>().IONum(1, 2).InputTensorsRange({&range});
  const auto holder = builder.OutputTensorDesc(0, ge::DT_BOOL, {}, {}).Build();
  InferShapeRangeContext& context = *holder.GetContext();
  EXPECT_EQ(*context.GetInputShapeRange(0)->GetMin(), Shape{1});
  EXPECT_EQ(*context.GetRequiredInputShapeRange(0)->GetMax(), Shape{-1});
  EXPECT_EQ(context.GetOptionalInputTensorRange(0), &range);
  EXPECT_EQ(context.GetInputDesc(0)->GetDataType(), ge::DT_INT8);
  EXPECT_EQ(context.GetInputShapeRange(1), nullptr);
  EXPECT_EQ(context.GetOutputShapeRange(2), nullptr);

  context.GetOutputShapeRange(1)->GetMax()->AppendDim(9);
  Shape none;
  Shape nine = {9};
  EXPECT_TRUE(*context.GetOutputShapeRange(1) == Range(&none, &nine));
  EXPECT_FALSE(*context.GetOutputShapeRange(0) == Range(&none, &nine));
}

TEST(RuntimeAttrs, GivesEachKindByPosition) {
  auto builder = Named().AppendAttr(true).AppendAttr(int64_t{-7}).AppendAttr(0.5F).AppendAttr(ge::AscendString("text"));
  builder.AppendAttr(std::vector<bool>{false, true}).AppendAttr(Dims{4, 5}).AppendAttr(std::vector<float>{1.5F});
  builder.AppendAttr(std::vector<ge::AscendString>{"a", "bc"}).AppendAttr(std::vector<Dims>{{1, 2}, {}, {3}});
  const ShapeContext context({Tensor()}, builder.AppendAttr("literal"));
  const RuntimeAttrs& attrs = *context.get()->GetAttrs();
  EXPECT_EQ(attrs.GetAttrNum(), 10U);
  EXPECT_TRUE(*attrs.GetBool(0));
  EXPECT_EQ(*attrs.GetInt(0), 1);
  EXPECT_EQ(*attrs.GetInt(1), -7);
  EXPECT_EQ(*attrs.GetAttrPointer<int32_t>(1), -7);
  EXPECT_EQ(attrs.GetListInt(1)->GetSize(), 0U);
  EXPECT_EQ(*attrs.GetFloat(2), 0.5F);
  EXPECT_STREQ(attrs.GetStr(3), "text");
  EXPECT_TRUE(attrs.GetAttrPointer<TypedContinuousVector<bool>>(4)->GetData()[1]);
  EXPECT_EQ(attrs.GetAttrPointer<ContinuousVector>(5)->GetSize(), 2U);
  EXPECT_EQ(attrs.GetListInt(5)->GetData()[1], 5);
  EXPECT_EQ(attrs.GetListFloat(6)->GetData()[0], 1.5F);
  EXPECT_STREQ(attrs.GetAttrPointer<TypedContinuousVector<char>>(7)->GetData() + 2, "bc");
  const ContinuousVectorVector& rows = *attrs.GetListListInt(8);
  EXPECT_EQ(rows.Get(1)->GetSize(), 0U);
  EXPECT_EQ(*static_cast<const int64_t*>(rows.Get(2)->GetData()), 3);
  EXPECT_EQ(rows.Get(3), nullptr);
  EXPECT_STREQ(attrs.GetStr(9), "literal");
  EXPECT_EQ(attrs.GetInt(10), nullptr);
}

}  // namespace
}  // namespace gert::test
