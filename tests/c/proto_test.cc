// What a CANN proto declares, as C sees it.
#include <gtest/gtest.h>

#include "aicpu/c_api.h"
#include "graph/operator_reg.h"

// clang-format off
namespace ge {
REG_OP(Declared)
    .DYNAMIC_INPUT(x, "T").OPTIONAL_INPUT(bias, "T").OUTPUT(y, "T").DATATYPE(T, TensorType({DT_STRING, DT_BF16}))
    .REQUIRED_ATTR(size, ListInt).ATTR(scale, Float, 0.5).ATTR(type, Type, DT_UNDEFINED).ATTR(ints, ListInt, {-1, -2})
    .ATTR(floats, ListFloat, {1.5}).ATTR(bools, ListBool, {false, true}).ATTR(types, ListType, {DT_INT8})
    .ATTR(strings, ListString, {"a", "bc"}).ATTR(rows, ListListInt, {{1}, {2, 3}}).ATTR(tensor, Tensor, Tensor())
    .OP_END_FACTORY_REG(Declared)
}  // namespace ge
// clang-format on

namespace {

TEST(CProto, HasItsPortsAndDefaults) {
  const AicpuSchema* schema = nullptr;
  ASSERT_EQ(AicpuGetSchema("Declared", &schema), AICPU_STATUS_OK);
  const AicpuPort &x = schema->inputs[0], &bias = schema->inputs[1];
  EXPECT_TRUE(x.arity == AICPU_ARITY_DYNAMIC && x.dtype_count == 1 && x.dtypes[0].code == kDLBfloat);
  EXPECT_EQ(bias.arity, AICPU_ARITY_OPTIONAL);
  EXPECT_STREQ(bias.same_dtype_as, "x");

  ASSERT_EQ(schema->attr_count, 10U);
  const auto attr = [&](size_t i) { return schema->attrs[i].attr; };
  EXPECT_TRUE(schema->attrs[0].required && attr(0).kind == AICPU_ATTR_LIST_INT && !schema->attrs[1].required);
  EXPECT_TRUE(attr(1).value.real == 0.5 && attr(2).kind == AICPU_ATTR_TYPE && attr(2).value.dtype.bits == 0);
  EXPECT_TRUE(attr(3).count == 2 && attr(3).value.integers[1] == -2 && attr(4).value.reals[0] == 1.5);
  EXPECT_TRUE(attr(5).value.booleans[1] && attr(6).value.dtypes[0].bits == 8);
  EXPECT_STREQ(attr(7).value.strings[1], "bc");
  EXPECT_TRUE(attr(8).value.rows[1].count == 2 && attr(8).value.rows[1].values[1] == 3);
  EXPECT_TRUE(attr(9).kind == AICPU_ATTR_TENSOR && attr(9).value.tensors->data == nullptr);
  AicpuFreeSchema(schema);
}

TEST(CProto, GivesItsKindsAndDefaultsToTheKernel) {
  struct Kernel : aicpu::CpuKernel {
    uint32_t Compute(aicpu::CpuKernelContext& ctx) override {
      return static_cast<uint32_t>(ctx.GetAttr("scale")->GetFloat() * 100);
    }
  };
  aicpu::RegistCpuKernel("Declared", [] { return std::make_shared<Kernel>(); });
  const auto run = [](const std::vector<AicpuAttr>& attrs) {
    return AicpuRunOp("Declared", nullptr, 0, nullptr, 0, attrs.data(), attrs.size(), nullptr);
  };
  const AicpuAttr size = AicpuListIntAttr("size", nullptr, 0);
  EXPECT_EQ(run({size, AicpuIntAttr("undeclared", 2)}), 50U);
  EXPECT_EQ(run({size, AicpuIntAttr("scale", 2)}), 200U);
  EXPECT_EQ(run({size, AicpuIntAttr("scael", 2)}), AICPU_STATUS_PARAM_INVALID);
  EXPECT_EQ(run({}), AICPU_STATUS_PARAM_INVALID);
  EXPECT_STREQ(AicpuLastError(), "Declared: attribute size is required, but is missing");
}

}  // namespace
