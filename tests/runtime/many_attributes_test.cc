// Every entry point takes very many attributes. Their names differ only at the end of a long prefix, so that comparing
// each with each would not end in any useful time.
#include "support.h"

namespace aicpu {
namespace {

class ManyAttributes : public RuntimeTest {
 protected:
  static constexpr int kCount = 100000;

  static std::string Name(int i) { return std::string(200, '_') + std::to_string(kCount + i); }

  ManyAttributes() {
    for (int i = 0; i < kCount; ++i) attrs_.emplace_back(Name(i), i);
  }

  // `op` must repeat x twice.
  void ExpectEveryEntryPointWorks(const std::string& op) {
    std::vector<TensorSpec> specs;
    ASSERT_EQ(InferOp(op, inputs_, attrs_, &specs), KERNEL_STATUS_OK);
    EXPECT_EQ(specs.at(0).dims, std::vector<int64_t>{2});
    EXPECT_EQ(RunOp(op, inputs_, {{y_, {2}}}, attrs_), KERNEL_STATUS_OK);
    EXPECT_EQ(std::exchange(y_[1], 0), x_);

    const auto node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node.get(), "", op);
    builder.Input({"x", DT_INT64, {1}, &x_}).Input({"repeats", DT_INT64, {1}, &two_}).Output({"y", DT_INT64, {2}, y_});
    for (int i = 0; i < kCount; ++i) builder.Attr(attrs_[i].name, i);
    CpuKernelContext ctx(HOST);
    ASSERT_EQ(ctx.Init(node.get()), KERNEL_STATUS_OK);
    EXPECT_EQ(CpuKernelRegister::Instance().InferShape(ctx), KERNEL_STATUS_OK);
    for (int run = 0; run < 2; ++run) {
      EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK);
      EXPECT_EQ(std::exchange(y_[1], 0), x_);
    }
  }

  int64_t x_ = 7;
  int64_t two_ = 2;
  int64_t y_[2] = {};
  const std::vector<InputTensor> inputs_ = {{&x_, {1}}, {&two_, {1}}};
  std::vector<Attribute> attrs_;
};

TEST_F(ManyAttributes, ForABuiltinOp) { ExpectEveryEntryPointWorks(ops::kRepeatInterleave); }

TEST_F(ManyAttributes, ForAUsersOp) {
  const std::string op = NewOp([&](CpuKernelContext& ctx) {
    int found = 0;
    for (int i = 0; i < kCount; ++i) found += ctx.GetAttr(attrs_[i].name)->GetInt() == i ? 1 : 0;
    EXPECT_EQ(found, kCount);
    y_[0] = y_[1] = x_;
    return KERNEL_STATUS_OK;
  });
  CpuKernelRegister::Instance().RegisterShapeRule(op, 1, [](CpuKernelContext& ctx) {
    ctx.Output(0)->GetTensorShape()->SetDimSizes({2});
    return KERNEL_STATUS_OK;
  });
  ExpectEveryEntryPointWorks(op);
}

TEST_F(ManyAttributes, ARepeatedOrMistakenOneIsFound) {
  attrs_.emplace_back(Name(kCount / 2), 0);
  EXPECT_EQ(RunOp(ops::kRepeatInterleave, inputs_, {{y_, {2}}}, attrs_), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_PRED2(Contains, LastErrorMessage(), Name(kCount / 2) + " is given twice");
  attrs_.back() = {"Axis", 5};
  EXPECT_EQ(RunOp(ops::kRepeatInterleave, inputs_, {{y_, {2}}}, attrs_), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_PRED2(Contains, LastErrorMessage(), "did you mean axis?");
}

}  // namespace
}  // namespace aicpu
