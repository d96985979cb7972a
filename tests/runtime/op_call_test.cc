// The stricter rules for attributes that come from other languages.
#include "aicpu/lib_impl/binding.h"

#include "aicpu/lib_impl/op_schema.h"
#include "support/harness.h"

namespace aicpu::test {
namespace {

using lib_impl::BorrowedAttr;

// y[0], or else the message.
std::string RunWithAttrs(const char* op, const std::vector<BorrowedAttr>& attrs) {
  int32_t data = 5, index = 0, update = 2, y = 0;
  const int64_t one = 1;
  const auto tensor = [&](int32_t& value) { return lib_impl::BorrowedTensor{DT_INT32, &value, 1, &one, nullptr}; };
  const lib_impl::BorrowedTensor tensors[] = {tensor(data), tensor(index), tensor(update), tensor(y)};
  const uint32_t status = lib_impl::RunBorrowed({op, tensors, 3, tensors + 3, 1, attrs.data(), attrs.size()});
  return status == KERNEL_STATUS_OK ? std::to_string(y) : lib_impl::LastErrorText() + std::strlen(op) + 2;
}

TEST(Binding, ABuiltinOpConvertsKindsAndRefusesAnyUnknownName) {
  const char* op = ops::kScatterElements;
  const BorrowedAttr add{"reduction", std::string("add")};
  EXPECT_EQ(RunWithAttrs(op, {add}), "7");
  EXPECT_EQ(RunWithAttrs(op, {add, {"include_self", int64_t{0}}}), "2");
  EXPECT_EQ(RunWithAttrs(op, {{"include_self", int64_t{2}}}), "attribute include_self is an int, but must be a bool");
  EXPECT_EQ(RunWithAttrs(op, {{"axis", 0.0F}}), "attribute axis is a float, but must be an int");
  EXPECT_EQ(RunWithAttrs(op, {{"dim", int64_t{0}}}),
            "attribute dim is unknown, and would be ignored; did you mean axis?");
  EXPECT_EQ(RunWithAttrs(op, {{"_T", true}}), "attribute _T is unknown; it must be axis, reduction or include_self");
  EXPECT_EQ(RunWithAttrs(op, {add, add}), "attribute reduction is given twice");
}

TEST(Binding, AUsersOpGetsItsDeclaredKindsAndRefusesOnlyLookAlikes) {
  struct Scale : CpuKernel {
    uint32_t Compute(CpuKernelContext& ctx) override {
      const AttrValue* extra = ctx.GetAttr("N");
      *static_cast<int32_t*>(ctx.Output(0)->GetData()) =
          static_cast<int32_t>(10 * ctx.GetAttr("scale")->GetFloat()) + (extra != nullptr ? 1 : 0);
      return KERNEL_STATUS_OK;
    }
  };
  const std::shared_ptr<AttrValue> half = CpuKernelUtils::CreateAttrValue();
  half->SetFloat(0.5F);
  RegistCpuKernel("BoundScale", [] { return std::make_shared<Scale>(); });
  lib_impl::RegisterSchema("BoundScale", {{}, {}, {{"scale", half, false}, {"T", half, false}}, {}});
  EXPECT_EQ(RunWithAttrs("BoundScale", {}), "5");
  EXPECT_EQ(RunWithAttrs("BoundScale", {{"scale", int64_t{2}}}), "20");
  EXPECT_EQ(RunWithAttrs("BoundScale", {{"N", int64_t{2}}}), "6");
  EXPECT_EQ(RunWithAttrs("BoundScale", {{"scael", 2.0F}}),
            "attribute scael is unknown, and would be ignored; did you mean scale?");
  EXPECT_EQ(RunWithAttrs("BoundScale", {{"scale", std::string("2")}}),
            "attribute scale is a string, but must be a float");
}

}  // namespace
}  // namespace aicpu::test
