#include "aicpu/node_def.h"

#include "api/handles/state.h"
#include "base/text.h"

namespace aicpu {
namespace {

using lib_impl::Access;
using lib_impl::Text;
using Tensors = std::vector<std::shared_ptr<Tensor>>;

std::shared_ptr<Tensor> At(const Tensors& tensors, int32_t index) {
  return static_cast<size_t>(index) < tensors.size() ? tensors[index] : nullptr;
}

std::shared_ptr<Tensor> Append(Tensors& tensors, const lib_impl::Revision& revision) {
  const std::shared_ptr<Tensor> tensor = Access::Make<Tensor>();
  Access::StateOf(*tensor).revision = Access::StateOf(*tensor->GetTensorShape()).revision = revision;
  return tensors.emplace_back(tensor);
}

std::string Describe(const char* role, const Tensors& tensors) {
  std::string text;
  for (const auto& tensor : tensors) {
    text += Text({"  ", role, " ", Access::StateOf(*tensor).name, ": ", tensor->GetDataType(), " ",
                  lib_impl::Dims(Access::DimsOf(*tensor)), "\n"});
  }
  return text;
}

struct DescribeValue {
  std::string operator()(std::monostate) const { return "(empty)"; }
  std::string operator()(int64_t value) const { return Text({value}); }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(float value) const { return std::to_string(value); }
  std::string operator()(const std::string& value) const { return Text({"\"", value, "\""}); }
  std::string operator()(DataType value) const { return Text({value}); }
  std::string operator()(const TensorShape& shape) const { return (*this)(shape.GetDimSizes()); }
  std::string operator()(const Tensor& tensor) const {
    return Text({tensor.GetDataType(), " ", (*this)(*tensor.GetTensorShape())});
  }

  template <typename T>
  std::string operator()(const std::vector<T>& values) const {
    std::string list;
    for (const T& value : values) list += Text({list.empty() ? "" : ", ", (*this)(value)});
    return Text({"[", list, "]"});
  }
};

}  // namespace

NodeDef::NodeDef(std::shared_ptr<State> state) : state_(std::move(state)) {}

void NodeDef::SetOpType(const std::string& op) { state_->op = op; }
std::string NodeDef::GetOpType() const { return state_->op; }

std::shared_ptr<Tensor> NodeDef::AddInputs() { return Append(state_->inputs, state_->revision); }
std::shared_ptr<Tensor> NodeDef::AddOutputs() { return Append(state_->outputs, state_->revision); }
std::shared_ptr<Tensor> NodeDef::MutableInputs(int32_t index) const { return At(state_->inputs, index); }
std::shared_ptr<Tensor> NodeDef::MutableOutputs(int32_t index) const { return At(state_->outputs, index); }
int32_t NodeDef::InputsSize() const { return static_cast<int32_t>(state_->inputs.size()); }
int32_t NodeDef::OutputsSize() const { return static_cast<int32_t>(state_->outputs.size()); }

bool NodeDef::AddAttrs(const std::string& name, const AttrValue* value) {
  if (value == nullptr) return false;
  const std::shared_ptr<AttrValue> copy = MakeAttrValue(ValueOf(*value));
  Access::StateOf(*copy).revision = state_->revision;
  return state_->attrs.emplace(name, copy).second;
}

std::unordered_map<std::string, std::shared_ptr<AttrValue>> NodeDef::Attrs() const {
  return {state_->attrs.begin(), state_->attrs.end()};
}

bool NodeDef::SerializeToString(std::string& text) const {
  text = Text({state_->op, "\n", Describe("input", state_->inputs), Describe("output", state_->outputs)});
  for (const auto& [name, attr] : state_->attrs) {
    text += Text({"  attr ", name, ": ", std::visit(DescribeValue{}, ValueOf(*attr)), "\n"});
  }
  return true;
}

}  // namespace aicpu
