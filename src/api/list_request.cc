#include "api/list_request.h"

#include <algorithm>

#include "aicpu/kernel_utils.h"
#include "aicpu/node_def_builder.h"
#include "api/dense_copies.h"
#include "api/lookup.h"
#include "api/state.h"

namespace aicpu::lib_impl {
namespace {

void RefuseRepeatedAttrs(const std::vector<Attribute>& attrs) {
  // Names of different lengths differ, which spares most calls the sort.
  uint64_t lengths = 0;
  for (const Attribute& attr : attrs) lengths |= uint64_t{1} << attr.name.size() % 64;
  if (static_cast<size_t>(__builtin_popcountll(lengths)) == attrs.size()) return;

  SmallArray<std::string_view, 8> names(attrs.size());
  std::transform(attrs.begin(), attrs.end(), names.begin(),
                 [](const Attribute& attr) -> std::string_view { return attr.name; });
  std::sort(names.begin(), names.end());
  const std::string_view* repeated = std::adjacent_find(names.begin(), names.end());
  if (repeated != names.end()) Refuse({"attribute ", *repeated, " is given twice"});
}

NodeDefBuilder::InputOutputNode NodeOf(const View& view) {
  return {"", view.dtype, {view.dims.begin(), view.dims.end()}, view.data};
}

// A node keeps an attribute's first value, so these fill in only what is absent.
void AddDefaults(std::string_view op, NodeDef& node) {
  const OpSchema* schema = FindUserSchema(op);
  if (schema == nullptr) return;
  for (const OpSchema::Attr& attr : schema->attrs) {
    if (!attr.required) node.AddAttrs(attr.name, attr.value.get());
  }
}

// Some kernels tell optional inputs apart by name. Where all of those come last, an input's place gives its port.
void NameInputs(std::string_view op, const NodeDef& node) {
  const OpSchema* schema = FindUserSchema(op);
  for (size_t i = 0; schema != nullptr && i < std::min<size_t>(node.InputsSize(), schema->inputs.size()); ++i) {
    const auto is_optional = [](const OpSchema::Port& port) { return port.arity == OpSchema::Arity::kOptional; };
    const auto port = schema->inputs.begin() + static_cast<int64_t>(i);
    if (port->arity != OpSchema::Arity::kOne && !std::all_of(port, schema->inputs.end(), is_optional)) return;
    Access::StateOf(*node.MutableInputs(static_cast<int32_t>(i))).name = port->name;
  }
}

class ListRequest final : public Request {
 public:
  ListRequest(std::string_view op, ViewList inputs, ViewList outputs, const std::vector<Attribute>& attrs,
              Executor* executor)
      : op_(op), inputs_(inputs), outputs_(outputs), attrs_(attrs), executor_(executor) {}

  uint32_t Serve(Mode mode) {
    RefuseRepeatedAttrs(attrs_);
    std::optional<Call> call;
    return Dispatch(op_, mode, *this, call);
  }

  void SetCallersOutputCount(size_t count) { callers_count_ = count; }
  std::vector<TensorSpec>& specs() { return specs_; }

  // A run has `outputs_`, and inference `specs_`.
  size_t output_count() const override { return outputs_.size() + specs_.size(); }
  size_t input_count() const override { return inputs_.size(); }
  View input(size_t i) const override { return inputs_[i]; }
  View output(size_t i) const override { return outputs_[i]; }
  Host host() const override { return {HOST, executor_}; }
  void ExpectOutputs(std::optional<size_t> count) override { specs_.resize(count.value_or(callers_count_)); }

  void ForEachAttr(AttrVisitor visit) const override {
    for (const Attribute& attr : attrs_) visit(attr.name, attr.value);
  }

  void SetOutputSpec(size_t i, DataType dtype, Dims dims) override {
    if (i < specs_.size()) specs_[i] = {dtype, {dims.begin(), dims.end()}};
  }

  void WithContext(Mode mode, FunctionRef<CpuKernelContext&> use) override {
    const DenseCopies dense(mode, inputs_, outputs_);
    const std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node.get(), "", std::string(op_));
    for (size_t i = 0; i < inputs_.size(); ++i) builder.Input(NodeOf(dense.input(i)));
    for (size_t i = 0; i < outputs_.size(); ++i) builder.Output(NodeOf(dense.output(i)));
    for (size_t i = 0; i < specs_.size(); ++i) builder.Output({"", DT_UNDEFINED, {kUnknownRank}});
    for (const Attribute& attr : attrs_) node->AddAttrs(attr.name, Access::MakeAttr(attr.value).get());
    if (mode == Mode::kRun) {
      AddDefaults(op_, *node);
      NameInputs(op_, *node);
    }

    CpuKernelContext ctx(HOST);
    if (ctx.Init(node.get()) != KERNEL_STATUS_OK) throw std::bad_alloc();
    ctx.SetExecutor(executor_);
    use(ctx);
    dense.CopyOutputsBack();
    for (size_t i = 0; i < specs_.size(); ++i)
      specs_[i] = {ctx.Output(i)->GetDataType(), Access::DimsOf(*ctx.Output(i))};
  }

 private:
  std::string_view op_;
  ViewList inputs_;
  ViewList outputs_;
  const std::vector<Attribute>& attrs_;
  Executor* executor_;
  std::vector<TensorSpec> specs_;
  size_t callers_count_ = 0;
};

}  // namespace

uint32_t RunLists(std::string_view op, ViewList inputs, ViewList outputs, const std::vector<Attribute>& attrs,
                  Executor* executor) noexcept {
  return Guarded(op, [&] { return ListRequest(op, inputs, outputs, attrs, executor).Serve(Mode::kRun); });
}

uint32_t InferLists(std::string_view op, ViewList inputs, const std::vector<Attribute>& attrs,
                    std::vector<TensorSpec>* outputs, Executor* executor) noexcept {
  ListRequest request(op, inputs, {}, attrs, executor);
  const uint32_t status = Guarded(op, [&] {
    if (outputs == nullptr) Refuse({"InferOp has nowhere to put its result: outputs is null"});
    request.SetCallersOutputCount(outputs->size());
    return request.Serve(Mode::kInfer);
  });
  if (status == KERNEL_STATUS_OK) *outputs = std::move(request.specs());
  return status;
}

}  // namespace aicpu::lib_impl
