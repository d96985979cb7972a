#include "api/calls/user_call.h"

#include <algorithm>

#include "aicpu/ops.h"
#include "api/calls/staged_tensors.h"
#include "api/handles/state.h"
#include "core/attributes.h"

namespace aicpu::lib_impl {
namespace {

using Arity = OperatorSchema::Arity;

NodeDefBuilder::InputOutputNode NodeOf(const View& view) {
  return {"", view.dtype, {view.dims.begin(), view.dims.end()}, view.data};
}

// Converts each declared attribute to its kind. Of the others, it refuses only what looks like a declared one that is
// absent, as some kernels read attributes that their proto lacks.
void ConformAttrs(const OperatorSchema& schema, Node& node) {
  const auto is_declared = [&](const std::string& name) {
    return std::any_of(schema.attrs.begin(), schema.attrs.end(), [&](const auto& attr) { return attr.name == name; });
  };
  for (const OperatorSchema::Attr& declared : schema.attrs) {
    const auto given = node.attrs.find(declared.name);
    if (given != node.attrs.end() && KindOf(ValueOf(*given->second)) != AttrKind::kEmpty) {
      const Attribute::Value converted = ConvertAttr(ValueOf(*given->second), declared.kind);
      if (KindOf(converted) != declared.kind) RefuseKind(declared.name, ValueOf(*given->second), declared.kind);
      given->second = MakeAttrValue(converted);
      continue;
    }
    node.attrs.erase(declared.name);
    const AttrSpec spec{declared.name, {}, declared.name == ops::kAxis ? kAxisMistakes : Span<std::string_view>()};
    for (const auto& [name, value] : node.attrs) {
      if (LooksLike(name, spec) && !is_declared(name)) RefuseAsMistakeFor(name, declared.name);
    }
    if (declared.default_value == nullptr) Refuse({"attribute ", declared.name, " is required, but is missing"});
  }
}

// Some kernels tell optional inputs apart by name. Where all of those come last, an input's place gives its port.
void NameInputs(const OperatorSchema& schema, const Node& node) {
  const auto is_optional = [](const OperatorSchema::Port& port) { return port.arity == Arity::kOptional; };
  for (size_t i = 0; i < std::min(node.inputs.size(), schema.inputs.size()); ++i) {
    const auto port = schema.inputs.begin() + static_cast<int64_t>(i);
    if (port->arity != Arity::kOne && !std::all_of(port, schema.inputs.end(), is_optional)) return;
    Access::StateOf(*node.inputs[i]).name = port->name;
  }
}

std::shared_ptr<NodeDef> BuildNode(const OpCall& call, Mode mode, Leniency leniency, const StagedTensors& staged,
                                   size_t output_count) {
  std::shared_ptr<NodeDef> node_def = Access::Make<NodeDef>();
  NodeDefBuilder builder(node_def.get(), "", std::string(call.op));
  for (size_t i = 0; i < call.inputs.size(); ++i) builder.Input(NodeOf(staged.input(i)));
  for (size_t i = 0; i < output_count; ++i) {
    builder.Output(mode == Mode::kRun ? NodeOf(staged.output(i))
                                      : NodeOf({DT_UNDEFINED, {}, {&kUnknownRank, 1}, {}, 0}));
  }

  Node& node = Access::StateOf(*node_def);
  for (const Attribute& attr : call.attrs) node.attrs.emplace(attr.name, MakeAttrValue(attr.value));
  if (const OperatorSchema* schema = leniency == Leniency::kNone ? FindSchema(call.op) : nullptr)
    ConformAttrs(*schema, node);
  if (const OperatorSchema* proto = mode == Mode::kRun ? FindUserSchema(call.op) : nullptr) {
    // A node keeps an attribute's first value, so the defaults fill in only what is absent.
    for (const OperatorSchema::Attr& attr : proto->attrs) node_def->AddAttrs(attr.name, attr.default_value.get());
    NameInputs(*proto, node);
  }
  for (const auto& [name, attr] : node.attrs) {
    Access::StateOf(*attr).call = CallScope::Current();
    Access::StateOf(*attr).name = name;
  }
  return node_def;
}

// Returns use(context).
template <typename Use>
uint32_t WithContext(const OpCall& call, Mode mode, Leniency leniency, size_t output_count, const SpecSink& sink,
                     const Use& use) {
  const StagedTensors staged(call, mode);
  const std::shared_ptr<NodeDef> node = BuildNode(call, mode, leniency, staged, output_count);
  CpuKernelContext ctx(HOST);
  if (ctx.Init(node.get()) != KERNEL_STATUS_OK) throw std::bad_alloc();
  CallOptions& options = *Access::DeviceOf(ctx);
  options = call.options;
  // A kernel may run a built-in op on its context, which then gets what the copies have left. 0 would be no limit.
  if (options.scratch_limit != 0)
    options.scratch_limit = std::max<size_t>(options.scratch_limit - staged.scratch_bytes(), 1);

  const uint32_t status = use(ctx);
  if (!CallScope::Current()->Succeeds(status)) return status;
  if (mode == Mode::kRun) staged.CopyBack();
  for (size_t i = 0; i < output_count && sink; ++i)
    Tell(sink, ctx.Output(i)->GetDataType(), Access::DimsOf(*ctx.Output(i)));
  return status;
}

}  // namespace

uint32_t RunUserOp(const KERNEL_CREATOR_FUN& creator, const OpCall& call, Leniency leniency, const SpecSink& written) {
  return WithContext(call, Mode::kRun, leniency, call.outputs.size(), written,
                     [&](CpuKernelContext& ctx) { return RunUserKernel(creator, ctx); });
}

uint32_t InferUserOp(const ShapeRule& rule, const OpCall& call, Leniency leniency, size_t output_count,
                     const SpecSink& inferred) {
  const OperatorSchema* schema = FindSchema(call.op);
  const auto is_dynamic = [](const OperatorSchema::Port& port) { return port.arity == Arity::kDynamic; };
  if (rule.output_count) {
    output_count = *rule.output_count;
  } else if (schema != nullptr && std::none_of(schema->outputs.begin(), schema->outputs.end(), is_dynamic)) {
    output_count = schema->outputs.size();
  }
  return WithContext(call, Mode::kInfer, leniency, output_count, inferred,
                     [&](CpuKernelContext& ctx) { return ApplyShapeRule(rule, ctx); });
}

}  // namespace aicpu::lib_impl
