#include "api/list_request.h"

#include <algorithm>

#include "aicpu/kernel_utils.h"
#include "aicpu/node_def_builder.h"
#include "api/declared_attrs.h"
#include "api/dense_copies.h"
#include "api/dispatch.h"
#include "api/lookup.h"
#include "api/state.h"

namespace aicpu::lib_impl {
namespace {

void RefuseRepeatedAttrs(List<AttrView> attrs) {
  // Names of different lengths differ, which spares most calls the sort.
  uint64_t lengths = 0;
  bool same_lengths = false;
  for (size_t i = 0; i < attrs.size(); ++i) {
    const uint64_t length = uint64_t{1} << attrs[i].name.size() % 64;
    same_lengths |= (std::exchange(lengths, lengths | length) & length) != 0;
  }
  if (!same_lengths) return;

  SmallArray<std::string_view, 8> names(attrs.size());
  for (size_t i = 0; i < attrs.size(); ++i) names[i] = attrs[i].name;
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
  // Inference has a sink in place of the lists' outputs, and a run may have one beside them.
  explicit ListRequest(const Lists& lists, SpecSink* sink = nullptr, size_t callers_count = 0)
      : lists_(lists), host_{lists.options}, sink_(sink), output_count_(lists.outputs.size() + callers_count) {
    if (lists.attrs.size() > 1) RefuseRepeatedAttrs(lists.attrs);
  }

  uint32_t Serve(Mode mode) {
    std::optional<Call> call;
    return Dispatch(lists_.op, mode, *this, call);
  }

  size_t input_count() const override { return lists_.inputs.size(); }
  size_t output_count() const override { return output_count_; }
  View input(size_t i) const override { return lists_.inputs[i]; }
  View output(size_t i) const override { return lists_.outputs[i]; }
  const Host& host() const override { return host_; }
  bool from_binding() const override { return lists_.from_binding; }
  int64_t ScratchForContext() const override { return DenseCopies(Mode::kBound, lists_).scratch_bytes(); }

  void ForEachAttr(AttrVisitor visit) const override {
    for (size_t i = 0; i < lists_.attrs.size(); ++i) {
      const AttrView attr = lists_.attrs[i];
      visit(attr.name, attr.other == nullptr ? attr.value : ValueForBuiltin(lists_.op, attr.name, *attr.other));
    }
  }

  void ExpectOutputs(std::optional<size_t> count) override {
    output_count_ = count.value_or(output_count_);
    sink_->SetCount(output_count_);
  }

  void SetOutputSpec(size_t i, DataType dtype, Dims dims) override {
    if (sink_ != nullptr) sink_->Set(i, dtype, dims.begin(), dims.rank());
  }

  void WithContext(Mode mode, FunctionRef<CpuKernelContext&> use) override {
    const DenseCopies dense(mode, lists_);
    const std::shared_ptr<NodeDef> node = CpuKernelUtils::CreateNodeDef();
    NodeDefBuilder builder(node.get(), "", std::string(lists_.op));
    for (size_t i = 0; i < input_count(); ++i) builder.Input(NodeOf(dense.input(i)));
    for (size_t i = 0; i < output_count(); ++i) {
      builder.Output(mode == Mode::kRun ? NodeOf(dense.output(i))
                                        : NodeOf({DT_UNDEFINED, {}, {&kUnknownRank, 1}, {}, 0}));
    }
    AddAttrs(*node);
    if (mode == Mode::kRun) {
      AddDefaults(lists_.op, *node);
      NameInputs(lists_.op, *node);
    }

    CpuKernelContext ctx(HOST);
    if (ctx.Init(node.get()) != KERNEL_STATUS_OK) throw std::bad_alloc();
    ctx.SetExecutor(host_.executor);
    // A kernel may run a built-in op on its context, which then gets what the copies have left. 0 would be no limit.
    const size_t limit = host_.scratch_limit;
    ctx.SetScratch(host_.scratch_memory, limit == 0 ? 0 : std::max<size_t>(limit - dense.scratch_bytes(), 1));
    use(ctx);
    dense.CopyOutputsBack();
    for (size_t i = 0; i < output_count(); ++i) {
      SetOutputSpec(i, ctx.Output(i)->GetDataType(), Access::DimsOf(*ctx.Output(i)));
    }
  }

 private:
  void AddAttrs(NodeDef& node) const {
    for (size_t i = 0; i < lists_.attrs.size(); ++i) {
      const AttrView attr = lists_.attrs[i];
      node.AddAttrs(std::string(attr.name), attr.other != nullptr ? attr.other : Access::MakeAttr(attr.value).get());
    }
    const std::shared_ptr<const OpSchema> schema = lists_.from_binding ? FindSchema(lists_.op) : nullptr;
    if (schema != nullptr) ConformAttrs(*schema, Access::StateOf(node));
  }

  const Lists& lists_;
  const Host host_;
  SpecSink* sink_;
  size_t output_count_;
};

struct SpecVector final : SpecSink {
  void SetCount(size_t count) override { specs.resize(count); }
  void Set(size_t output, DataType dtype, const int64_t* dims, size_t rank) override {
    specs[output] = {dtype, {dims, dims + rank}};
  }

  std::vector<TensorSpec> specs;
};

}  // namespace

uint32_t RunLists(const Lists& lists, SpecSink* written) noexcept {
  return Guarded(lists.op, [&] { return ListRequest(lists, written).Serve(Mode::kRun); });
}

uint32_t BoundLists(const Lists& lists, size_t* bytes) noexcept {
  return Guarded(lists.op, [&] { return BoundScratch(lists.op, ListRequest(lists), bytes); });
}

uint32_t InferLists(const Lists& lists, size_t output_count, SpecSink& outputs) noexcept {
  return Guarded(lists.op, [&] { return ListRequest(lists, &outputs, output_count).Serve(Mode::kInfer); });
}

uint32_t InferLists(const Lists& lists, std::vector<TensorSpec>* outputs) noexcept {
  SpecVector found;
  const uint32_t status = Guarded(lists.op, [&] {
    if (outputs == nullptr) Refuse({"InferOp has nowhere to put its result: outputs is null"});
    return ListRequest(lists, &found, outputs->size()).Serve(Mode::kInfer);
  });
  if (status == KERNEL_STATUS_OK) *outputs = std::move(found.specs);
  return status;
}

}  // namespace aicpu::lib_impl
