// The values of namespace ge, and the data classes of gert.
#include "graph/tensor.h"
#include "platform/platform_info.h"
#include "support.h"

namespace gert::test {
namespace {

static_assert(std::is_same_v<ge::graphStatus, uint32_t> && std::is_same_v<ge::char_t, char>);
static_assert(!std::is_convertible_v<ge::DataType, aicpu::DataType> &&
              !std::is_convertible_v<ge::Format, aicpu::Format>);
static_assert(ge::DT_INT64 == 9 && ge::DT_VARIANT == 26 && ge::DT_BF16 == 27 && ge::DT_HIFLOAT4 == 42 &&
              ge::DT_MAX == 43);
static_assert(ge::FORMAT_RESERVED == 40 && ge::FORMAT_ALL == 41 && ge::FORMAT_NULL == 42 && ge::FORMAT_NCL == 47);
static_assert(ge::FORMAT_MAX == 255 && kOnDeviceHbm == 0 && kOnHost == 1 && kFollowing == 2);

TEST(GeValues, HaveSizesInBitsBelowAByte) {
  const std::pair<ge::DataType, int> sizes[] = {
      {ge::DT_BF16, 2},        {ge::DT_STRING, -1},        {ge::DT_DUAL, 5},           {ge::DT_UINT1, 1001},
      {ge::DT_INT2, 1002},     {ge::DT_UINT2, 1002},       {ge::DT_INT4, 1004},        {ge::DT_FLOAT4_E2M1, 1004},
      {ge::DT_HIFLOAT4, 1004}, {ge::DT_FLOAT4_E1M2, 1004}, {ge::DT_FLOAT6_E3M2, 1006}, {ge::DT_FLOAT6_E2M3, 1006},
      {ge::DT_MAX, -1}};
  for (const auto& [dtype, size] : sizes) EXPECT_EQ(ge::GetSizeByDataType(dtype), size) << dtype;
}

TEST(GeValues, HaveNames) {
  const std::pair<int, const char*> names[] = {{0, "DT_FLOAT"},      {26, "DT_VARIANT"},  {27, "DT_BFLOAT16"},
                                               {28, "DT_UNDEFINED"}, {42, "DT_HIFLOAT4"}, {5, "UNDEFINED"}};
  for (const auto& [value, name] : names) {
    EXPECT_EQ(ge::TypeUtils::DataTypeToSerialString(static_cast<ge::DataType>(value)), name);
    EXPECT_EQ(Ops::Base::ToString(static_cast<ge::DataType>(value)), name);
  }
  EXPECT_STREQ(ge::GetFormatName(ge::FORMAT_FRACTAL_NZ), "FRACTAL_NZ");
  EXPECT_EQ(Ops::Base::ToString(ge::FORMAT_NULL), "NULL");
  EXPECT_EQ(Ops::Base::ToString(Shape{2, -1}), "[2, -1]");
  EXPECT_EQ(Ops::Base::ToString(Shape()), "[]");
  const ge::AscendString text = "text";
  EXPECT_STREQ(text.GetString(), "text");
  EXPECT_STREQ(ge::AscendString(nullptr).GetString(), "");
}

TEST(GeValues, HaveAC0Code) {
  EXPECT_FALSE(ge::HasC0Format(0x70ffffff));
  EXPECT_TRUE(ge::HasC0Format(0x01000000));
  EXPECT_EQ((Dims{ge::GetC0Value(4), ge::GetC0Value(0x01000004), ge::GetC0Value(0x05000004)}), (Dims{-1, 1, 16}));
}

TEST(Shape, IsAValue) {
  Shape shape;
  EXPECT_TRUE(shape.IsScalar());
  const Shape copy = shape.AppendDim(2).AppendDim(3);
  shape[1] = 4;
  EXPECT_EQ(copy, (Shape{2, 3}));
  EXPECT_NE(shape, copy);
  EXPECT_NE(Shape{2}, copy);
  shape.SetScalar();
  EXPECT_EQ(shape, Shape());
}

TEST(Shape, KeepsDimsBeyondItsRank) {
  Shape shape = {2, 3};
  shape.SetDimNum(1);
  EXPECT_EQ(shape.GetDim(1), 3);
  shape.SetDimNum(3);
  EXPECT_EQ(shape, (Shape{2, 3, 0}));
  shape.SetDim(4, 7);
  EXPECT_EQ(shape.GetDimNum(), 4U);
  EXPECT_EQ(shape.GetDim(4), 7);
}

TEST(Shape, LosesWritesFrom25On) {
  Shape shape;
  for (int i = 0; i < 26; ++i) shape.AppendDim(1);
  shape.SetDim(30, 5);
  shape[25] = 5;
  EXPECT_EQ(shape.GetDimNum(), Shape::kMaxDimNum);
  EXPECT_EQ((Dims{shape.GetDim(24), shape.GetDim(25), shape[25]}), (Dims{1, INT64_MIN, INT64_MIN}));
}

TEST(Shape, HasAPlainProductAsItsSize) {
  EXPECT_EQ(Shape().GetShapeSize(), 1);
  EXPECT_EQ((Shape{-1, 3}).GetShapeSize(), -3);
  EXPECT_EQ((Shape{-1, -1}).GetShapeSize(), 1);
  EXPECT_EQ((Shape{INT64_MAX, 2}).GetShapeSize(), INT64_MIN);
}

TEST(Tensor, BeginsWithItsOriginShapeAndIsSizedByItsStorageShape) {
  int16_t data[8] = {};
  Tensor source({{2, 3}, {8}}, {ge::FORMAT_NHWC, ge::FORMAT_ND, {}}, kOnHost, ge::DT_INT16, data);
  Tensor tensor = source;
  EXPECT_EQ(static_cast<const void*>(&tensor), &tensor.GetOriginShape());
  EXPECT_EQ(tensor.GetOriginShape(), (Shape{2, 3}));
  EXPECT_EQ(&tensor.GetShape().GetShape(), &tensor.GetShape().MutableShape());
  EXPECT_EQ(tensor.GetShapeSize(), 8);
  EXPECT_EQ(tensor.GetSize(), 16U);
  EXPECT_EQ(tensor.GetTensorData().GetSize(), 16U);
  EXPECT_EQ(std::as_const(tensor).GetData<int16_t>(), data);
  EXPECT_EQ(std::pair(tensor.GetOriginFormat(), tensor.GetStorageFormat()), std::pair(ge::FORMAT_NHWC, ge::FORMAT_ND));

  tensor.SetOriginFormat(ge::FORMAT_CN);
  tensor.SetStorageFormat(ge::FORMAT_NC);
  EXPECT_EQ(std::pair(tensor.GetOriginFormat(), tensor.GetStorageFormat()), std::pair(ge::FORMAT_CN, ge::FORMAT_NC));
  tensor.SetDataType(ge::DT_INT4);
  tensor.MutableStorageShape() = {3};
  EXPECT_EQ(tensor.GetSize(), 2U);
  tensor.MutableStorageShape() = {-1};
  EXPECT_EQ(tensor.GetSize(), 0U);
  tensor.SetData(TensorData(data + 1));
  EXPECT_EQ(tensor.GetAddr(), data + 1);
  EXPECT_EQ(tensor.GetTensorData().GetPlacement(), 4);
  EXPECT_EQ(Tensor().GetData<float>(), nullptr);
}

TEST(Tensor, CanBeFollowedByItsData) {
  size_t total = 0;
  const auto buffer = Tensor::CreateFollowing(3, ge::DT_INT64, total);
  auto* tensor = reinterpret_cast<Tensor*>(buffer.get());
  EXPECT_EQ(total, sizeof(Tensor) + 24);
  EXPECT_EQ(tensor->GetDataType(), ge::DT_INT64);
  EXPECT_EQ(tensor->GetData<int64_t>()[2], 0);
  tensor->SetData(TensorData(&total, nullptr, 8, kFollowing));
  EXPECT_EQ(tensor->GetAddr(), buffer.get() + sizeof(Tensor));
  EXPECT_EQ(Tensor::CreateFollowing(-1, ge::DT_INT64, total), nullptr);
  EXPECT_EQ(Tensor::CreateFollowing(INT64_MAX, ge::DT_INT64, total), nullptr);
}

TEST(TestSupport, HoldsWhatIsWritten) {
  fe::PlatformInfo platform;
  platform.soc_info.ai_core_cnt = 64;
  platform.str_info.short_soc_version = "Ascend950";
  fe::OptionalInfo optional;
  optional.soc_version = "Ascend950";
  fe::PlatformInfoManager::Instance().platform_info_map_["Ascend950"] = platform;
  fe::PlatformInfoManager::Instance().SetOptionalCompilationInfo(optional);
  EXPECT_EQ(fe::PlatformInfoManager::Instance().platform_info_map_["Ascend950"].soc_info.ai_core_cnt, 64U);

  ge::TensorDesc desc;
  desc.SetDataType(ge::DT_BF16);
  desc.SetShape(ge::Shape({2, 3}));
  desc.SetOriginShape(ge::Shape(Dims{6}));
  desc.SetFormat(ge::FORMAT_NC);
  desc.SetOriginFormat(ge::FORMAT_CN);
  desc.SetShapeRange({{1, -1}});
  EXPECT_EQ(desc.shape.dims, (Dims{2, 3}));
}

}  // namespace
}  // namespace gert::test
