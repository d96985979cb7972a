#include "binding.h"

#include <algorithm>
#include <optional>

#include "aicpu/kernel_utils.h"

namespace aicpu::lib_impl {
namespace {

using Arity = OperatorSchema::Arity;
using Ports = std::vector<OperatorSchema::Port>;

size_t CountOf(const Ports& ports, Arity arity) {
  return std::count_if(ports.begin(), ports.end(),
                       [&](const OperatorSchema::Port& port) { return port.arity == arity; });
}

// The end of a message about a wrong count, such as "the inputs (x, [bias], more...), but has 4".
std::string DescribeCount(const char* role, const Ports& ports, size_t count) {
  std::vector<std::string> names;
  for (const OperatorSchema::Port& port : ports) {
    names.push_back(port.arity == Arity::kOptional ? FmtToStr(port.name)
                                                   : port.name + (port.arity == Arity::kDynamic ? "..." : ""));
  }
  return ConcatString("the ", role, " (", VectorToString(names), "), but has ", count);
}

// Whether `name` is that of a port after `port`, and the optional ones there have room for `surplus` tensors.
bool IsForLaterPort(const Ports& ports, size_t port, const std::string& name, size_t surplus) {
  size_t room = 0;
  bool is_named = false;
  for (size_t i = port + 1; i < ports.size(); ++i) {
    if (ports[i].arity == Arity::kOptional) ++room;
    is_named = is_named || ports[i].name == name;
  }
  return is_named && room >= surplus;
}

// Deals a call's tensors, given by their names, to the ports. Empty if the ports cannot take that many.
std::optional<Runs> DealToPorts(const Ports& ports, const std::vector<std::string>& names) {
  const size_t required = CountOf(ports, Arity::kOne);
  const size_t dynamic = CountOf(ports, Arity::kDynamic);
  if (names.size() < required) return std::nullopt;

  // Beside a dynamic port, only a name can fill an optional one. Otherwise they are filled in order.
  size_t surplus = names.size() - required;
  std::vector<size_t> counts(ports.size(), 1);
  for (size_t i = 0, next = 0; i < ports.size(); next += counts[i++]) {
    if (ports[i].arity != Arity::kOptional) continue;
    const bool is_given = surplus > 0 && (dynamic > 0 ? std::count(names.begin(), names.end(), ports[i].name) > 0
                                                      : !IsForLaterPort(ports, i, names[next], surplus));
    counts[i] = is_given ? 1 : 0;
    surplus -= counts[i];
  }
  if (dynamic == 0 ? surplus > 0 : surplus % dynamic > 0) return std::nullopt;

  Runs runs;
  size_t start = 0;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (dynamic > 0 && ports[i].arity == Arity::kDynamic) counts[i] = surplus / dynamic;
    runs.emplace_back(start, counts[i]);
    start += counts[i];
  }
  return runs;
}

}  // namespace

Runs BindInputs(const OperatorSchema& schema, const CpuKernelContext& ctx) {
  std::vector<std::string> names(ctx.GetInputsSize());
  for (uint32_t i = 0; i < names.size(); ++i) names[i] = CpuKernelUtils::GetTensorName(ctx.Input(i));
  if (std::optional<Runs> runs = DealToPorts(schema.inputs, names)) return *std::move(runs);
  throw Mismatch("needs ", DescribeCount("inputs", schema.inputs, names.size()));
}

Runs BindOutputs(const OperatorSchema& schema, const CpuKernelContext& ctx) {
  const size_t count = ctx.GetOutputsSize();
  std::optional<Runs> runs = DealToPorts(schema.outputs, std::vector<std::string>(count));
  if (runs && count >= schema.outputs.size()) return *std::move(runs);
  const bool is_dynamic = CountOf(schema.outputs, Arity::kDynamic) > 0;
  throw Mismatch("needs ", DescribeCount("outputs", schema.outputs, count),
                 is_dynamic ? "; give the context, or InferOp's vector, an element for each" : "");
}

Attribute::Value BindAttr(const OperatorSchema::Attr& declared, const CpuKernelContext& ctx) {
  const AttrValue* given = ctx.GetAttr(declared.name);
  if (given == nullptr || KindOf(ValueOf(*given)) == OperatorSchema::AttrKind::kEmpty)
    given = declared.default_value.get();
  if (given == nullptr) throw Mismatch("attribute ", declared.name, " is required, but is missing");
  Attribute::Value converted = ConvertAttr(ValueOf(*given), declared.kind);
  if (KindOf(converted) == declared.kind) return converted;
  throw Mismatch("attribute ", declared.name, " is ", KindName(KindOf(ValueOf(*given))), ", but must be ",
                 KindName(declared.kind));
}

}  // namespace aicpu::lib_impl
