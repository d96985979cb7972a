// Inside a CANN repository, a test would use the repository's fakers, which wrap this builder.
#include <gtest/gtest.h>

#include "base/registry/op_impl_space_registry_v2.h"
#include "log/log.h"
#include "op_infer_shape_context_builder.h"

namespace {

std::string Infer(const gert::Shape& x_shape, const gert::Shape& y_shape) {
  gert::Tensor x;
  gert::Tensor y;
  x.MutableOriginShape() = x_shape;
  y.MutableOriginShape() = y_shape;
  const auto holder =
      gert::OpInferShapeContextBuilder().OpType("AbsDiff").OpName("AbsDiff").IONum(2, 1).InputTensors({&x, &y}).Build();
  const auto* rules = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("AbsDiff");
  if (rules->infer_shape(holder.GetContext()) != ge::GRAPH_SUCCESS) return "failed";
  return Ops::Base::ToString(*holder.GetContext()->GetOutputShape(0));
}

TEST(AbsDiffInferShape, Broadcasts) {
  EXPECT_EQ(Infer({5, 1}, {4, 1, 3}), "[4, 5, 3]");
  EXPECT_EQ(Infer({2}, {3}), "failed");
}

TEST(AbsDiffInferShape, KeepsWhatIsUnknown) {
  EXPECT_EQ(Infer({-1, 1}, {3}), "[-1, 3]");
  EXPECT_EQ(Infer({-2}, {3}), "[-2]");
}

}  // namespace
