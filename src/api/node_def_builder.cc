#include "aicpu/node_def_builder.h"

#include <algorithm>

#include "api/state.h"

namespace aicpu {
namespace {

using lib_impl::Access;

void Fill(Tensor& tensor, const NodeDefBuilder::InputOutputNode& from) {
  Access::StateOf(tensor).name = from.name;
  tensor.GetTensorShape()->SetDimSizes(from.dims);
  tensor.GetTensorShape()->SetFormat(from.format);
  tensor.SetDataType(from.dtype);
  tensor.SetData(from.data);
  // A dtype with no width gives a size that wraps, as in CANN. Kernels would take 0 to mean an empty tensor.
  const uint64_t unsized = -static_cast<uint64_t>(std::max<int64_t>(tensor.NumElements(), 0));
  const uint64_t bytes =
      GetSizeByDataType(from.dtype) < 0 ? unsized : std::max<int64_t>(tensor.CalcDataSizeByShape(), 0);
  tensor.SetDataSize(from.data != nullptr ? bytes : 0);
}

}  // namespace

NodeDefBuilder::NodeDefBuilder(NodeDef* node, const std::string& /*name*/, const std::string& op) : node_(node) {
  if (node_ != nullptr) node_->SetOpType(op);
}

NodeDefBuilder& NodeDefBuilder::Input(const InputOutputNode& input) {
  if (node_ != nullptr) Fill(*node_->AddInputs(), input);
  return *this;
}

NodeDefBuilder& NodeDefBuilder::Output(const InputOutputNode& output) {
  if (node_ != nullptr) Fill(*node_->AddOutputs(), output);
  return *this;
}

// Attribute's constructor decides the kind, for the builder and for RunOp alike.
#define AICPU_DEFINE_ATTR(Type)                                                                        \
  NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, Type value) {                          \
    if (node_ != nullptr) node_->AddAttrs(name, Access::MakeAttr(Attribute(name, value).value).get()); \
    return *this;                                                                                      \
  }

AICPU_DEFINE_ATTR(int32_t)
AICPU_DEFINE_ATTR(int64_t)
AICPU_DEFINE_ATTR(bool)
AICPU_DEFINE_ATTR(float)
AICPU_DEFINE_ATTR(double)
AICPU_DEFINE_ATTR(const std::string&)
AICPU_DEFINE_ATTR(const char*)
AICPU_DEFINE_ATTR(DataType)
AICPU_DEFINE_ATTR(const std::vector<int64_t>&)
AICPU_DEFINE_ATTR(const std::vector<float>&)
AICPU_DEFINE_ATTR(std::nullptr_t)

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, Tensor* /*value*/) { return Attr(name, nullptr); }

}  // namespace aicpu
