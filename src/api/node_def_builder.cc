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

template <typename Set>
void AddAttr(NodeDef* node, const std::string& name, const Set& set) {
  if (node == nullptr) return;
  const std::shared_ptr<AttrValue> attr = Access::MakeAttr({});
  set(*attr);
  node->AddAttrs(name, attr.get());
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

#define AICPU_DEFINE_ATTR(Type, ...)                                          \
  NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, Type value) { \
    AddAttr(node_, name, [&](AttrValue& attr) { __VA_ARGS__; });              \
    return *this;                                                             \
  }

AICPU_DEFINE_ATTR(int32_t, attr.SetInt(value))
AICPU_DEFINE_ATTR(int64_t, attr.SetInt(value))
AICPU_DEFINE_ATTR(bool, attr.SetBool(value))
AICPU_DEFINE_ATTR(float, attr.SetFloat(value))
AICPU_DEFINE_ATTR(double, attr.SetFloat(static_cast<float>(value)))
AICPU_DEFINE_ATTR(const std::string&, attr.SetString(value))
AICPU_DEFINE_ATTR(const char*, if (value != nullptr) attr.SetString(value))
AICPU_DEFINE_ATTR(DataType, attr.SetDataType(value))
AICPU_DEFINE_ATTR(Tensor*, attr.SetTensor(value))
AICPU_DEFINE_ATTR(std::nullptr_t, attr.SetTensor(value))
AICPU_DEFINE_ATTR(const std::vector<int64_t>&, attr.SetListInt(value))
AICPU_DEFINE_ATTR(const std::vector<bool>&, attr.SetListBool(value))
AICPU_DEFINE_ATTR(const std::vector<float>&, attr.SetListFloat(value))
AICPU_DEFINE_ATTR(const std::vector<std::string>&, attr.SetListString(value))
AICPU_DEFINE_ATTR(const std::vector<DataType>&, attr.SetListDataType(value))
AICPU_DEFINE_ATTR(const std::vector<std::vector<int64_t>>&, attr.SetListListInt(value))
AICPU_DEFINE_ATTR(const std::vector<Tensor*>&, attr.SetListTensor(value))

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, const std::vector<int64_t>& dims,
                                     const std::string& tag) {
  if (tag != "shape") return *this;
  AddAttr(node_, name, [&](AttrValue& attr) {
    attr.SetTensorShape(Access::Make<TensorShape>().get());
    attr.GetTensorShape()->SetDimSizes(dims);
  });
  return *this;
}

NodeDefBuilder& NodeDefBuilder::Attr(const std::string& name, const std::vector<std::vector<int64_t>>& dims,
                                     const std::string& tag) {
  if (tag != "shape_list") return *this;
  AddAttr(node_, name, [&](AttrValue& attr) {
    attr.SetListTensorShape({});
    for (const std::vector<int64_t>& row : dims) attr.AddListTensorShape()->SetDimSizes(row);
  });
  return *this;
}

}  // namespace aicpu
