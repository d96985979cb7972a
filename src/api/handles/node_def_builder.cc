#include <algorithm>

#include "api/handles/state.h"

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

TensorShape ShapeOf(const std::vector<int64_t>& dims) {
  TensorShape shape = *Access::Make<TensorShape>();
  shape.SetDimSizes(dims);
  return shape;
}

void AddAttr(NodeDef* node, const Attribute& attr) {
  if (node != nullptr) node->AddAttrs(attr.name, MakeAttrValue(attr.value).get());
}

}  // namespace

std::shared_ptr<NodeDef> NodeDefBuilder::CreateNodeDef() { return Access::Make<NodeDef>(); }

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

// These types mean here what they mean to Attribute.
#define AICPU_DEFINE_ATTR(Type)                                               \
  NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, Type value) { \
    AddAttr(node_, Attribute(name, value));                                   \
    return *this;                                                             \
  }

AICPU_DEFINE_ATTR(int32_t)
AICPU_DEFINE_ATTR(int64_t)
AICPU_DEFINE_ATTR(bool)
AICPU_DEFINE_ATTR(float)
AICPU_DEFINE_ATTR(double)
AICPU_DEFINE_ATTR(const std::string&)
AICPU_DEFINE_ATTR(const char*)
AICPU_DEFINE_ATTR(DataType)
AICPU_DEFINE_ATTR(std::nullptr_t)
AICPU_DEFINE_ATTR(const std::vector<int64_t>&)
AICPU_DEFINE_ATTR(const std::vector<bool>&)
AICPU_DEFINE_ATTR(const std::vector<float>&)
AICPU_DEFINE_ATTR(const std::vector<std::string>&)
AICPU_DEFINE_ATTR(const std::vector<DataType>&)
AICPU_DEFINE_ATTR(const std::vector<std::vector<int64_t>>&)

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, Tensor* value) {
  AddAttr(node_, value != nullptr ? Attribute(name, *value) : Attribute(name, nullptr));
  return *this;
}

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, const std::vector<Tensor*>& value) {
  const std::shared_ptr<AttrValue> attr = Access::MakeAttr();
  attr->SetListTensor(value);
  if (node_ != nullptr) node_->AddAttrs(name, attr.get());
  return *this;
}

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, const std::vector<int64_t>& dims,
                                     const std::string& tag) {
  if (tag == "shape") AddAttr(node_, {name, ShapeOf(dims)});
  return *this;
}

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, const std::vector<std::vector<int64_t>>& dims,
                                     const std::string& tag) {
  std::vector<TensorShape> shapes;
  std::transform(dims.begin(), dims.end(), std::back_inserter(shapes), ShapeOf);
  if (tag == "shape_list") AddAttr(node_, {name, shapes});
  return *this;
}

}  // namespace aicpu
