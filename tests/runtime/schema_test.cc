#include "support.h"

namespace aicpu {
namespace {

class Schemas : public RuntimeTest {
 protected:
  OperatorSchema schema_;
};

TEST_F(Schemas, ListABuiltInOpsPortsAndAttributes) {
  using Kind = OperatorSchema::AttrKind;
  ASSERT_EQ(GetSchema(ops::kScatterElements, &schema_), KERNEL_STATUS_OK);
  std::string ports;
  for (const auto& port : schema_.inputs) ports += port.name + "(" + port.same_dtype_as + ") ";
  for (const auto& port : schema_.outputs) ports += "-> " + port.name + "(" + port.same_dtype_as + ")";
  EXPECT_EQ(ports, "data() indices() updates(data) -> y(data)");
  EXPECT_EQ(schema_.outputs[0].dtypes, schema_.inputs[0].dtypes);
  EXPECT_EQ(schema_.inputs[0].arity, OperatorSchema::Arity::kOne);

  ASSERT_EQ(schema_.attrs.size(), 3U);
  const auto &axis = schema_.attrs[0], &reduction = schema_.attrs[1], &self = schema_.attrs[2];
  EXPECT_TRUE(axis.name == "axis" && axis.kind == Kind::kInt && axis.default_value->GetInt() == 0);
  EXPECT_TRUE(reduction.kind == Kind::kString && reduction.default_value->GetString() == "none");
  EXPECT_TRUE(self.name == "include_self" && self.kind == Kind::kBool && self.default_value->GetBool());
}

TEST_F(Schemas, AllowJustTheDtypesThatTheOpTakes) {
  for (const char* op :
       {ops::kInvertPermutation, ops::kLinSpace, ops::kRepeatInterleave, ops::kScatterElements, ops::kSparseReshape}) {
    ASSERT_EQ(GetSchema(op, &schema_), KERNEL_STATUS_OK);
    for (const auto& tried : schema_.inputs) {
      if (!tried.same_dtype_as.empty()) continue;
      for (int value = 0; value < DT_MAX; ++value) {
        const auto dtype = static_cast<DataType>(value);
        std::vector<InputTensor> inputs;
        for (const auto& port : schema_.inputs) {
          const bool follows = &port == &tried || port.same_dtype_as == tried.name;
          inputs.emplace_back(follows ? dtype : port.dtypes[0], nullptr, std::vector<int64_t>{-2});
        }
        std::vector<TensorSpec> outputs;
        EXPECT_EQ(InferOp(op, inputs, {}, &outputs) == KERNEL_STATUS_OK,
                  std::count(tried.dtypes.begin(), tried.dtypes.end(), dtype) == 1)
            << op << ", " << tried.name << ", dtype " << value;
      }
    }
  }
}

TEST_F(Schemas, SayWhyAnOpHasNone) {
  ASSERT_EQ(GetSchema(ops::kLinSpace, &schema_), KERNEL_STATUS_OK);
  EXPECT_EQ(GetSchema("Linspace", &schema_), KERNEL_STATUS_INNER_ERROR);
  EXPECT_PRED2(Contains, LastErrorMessage(), "Linspace: unknown op");
  EXPECT_EQ(GetSchema(NewOp([](CpuKernelContext&) { return KERNEL_STATUS_OK; }), &schema_), KERNEL_STATUS_INNER_ERROR);
  EXPECT_PRED2(Contains, LastErrorMessage(), "a kernel but no schema");
  EXPECT_EQ(schema_.inputs.size(), 3U);
  EXPECT_EQ(GetSchema(ops::kLinSpace, nullptr), KERNEL_STATUS_PARAM_INVALID);
}

}  // namespace
}  // namespace aicpu
