#include "export.h"

#include <fstream>

#include "text.h"
#include "values.h"

namespace aicpu_check {
namespace {

using aicpu::lib_impl::OpSchema;

// Floats go as text, which can say inf and nan.
std::string AttrJson(const Attr& attr) {
  std::vector<std::string> ints;
  std::vector<std::string> texts;
  for (const Dims& row : attr.ints) ints.push_back(List(row));
  for (const float value : attr.floats) texts.push_back(Quoted(Text(std::hexfloat, value)));
  for (const std::string& value : attr.strings) texts.push_back(Quoted(value));
  return Object({{"name", Quoted(attr.name)},
                 {"kind", Quoted(aicpu::lib_impl::NameOf(attr.kind))},
                 {"ints", List(ints)},
                 {"texts", List(texts)}});
}

}  // namespace

void ExportValues(const Call& call, const Outcome& outcome, const std::string& file) {
  std::ofstream values;
  values.exceptions(std::ios::failbit | std::ios::badbit);
  values.open(file, std::ios::binary);
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> changed_inputs;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& it = call.operands[i];
    const auto add = [&](std::vector<std::string>& list, std::string_view bytes) {
      list.push_back(Object({{"label", Quoted(call.Label(i))},
                             {"dtype", Quoted(NameOf(it.final_spec.dtype))},
                             {"dims", List(it.final_spec.dims)},
                             {"offset", Text(values.tellp())},
                             {"size", Text(bytes.size())}}));
      values << bytes;
    };
    const std::string_view after = outcome.BytesOf(call, i);
    const std::string_view before(after.empty() ? "" : call.buffers[it.buffer].bytes.data(), after.size());
    add(it.is_output ? outputs : inputs, it.is_output ? after : before);
    if (!it.is_output && after != before) add(changed_inputs, after);
  }
  values.close();

  std::vector<std::string> attrs;
  std::vector<std::string> defaults;
  std::vector<int> dynamic;
  for (const Attr& attr : call.attrs) attrs.push_back(AttrJson(attr));
  if (const auto schema = aicpu::lib_impl::FindSchema(call.op)) {
    for (const OpSchema::Port& port : schema->inputs) dynamic.push_back(port.arity == OpSchema::Arity::kDynamic);
    for (const OpSchema::Attr& attr : schema->attrs) {
      if (!attr.required) defaults.push_back(AttrJson(AttrOf(attr.name, *attr.value)));
    }
  }
  Emit({{"event", Quoted("values")},
        {"op", Quoted(call.op)},
        {"file", Quoted(file)},
        {"inputs", List(inputs)},
        {"outputs", List(outputs)},
        {"changed_inputs", List(changed_inputs)},
        {"attrs", List(attrs)},
        {"defaults", List(defaults)},
        {"dynamic", List(dynamic)}});
}

}  // namespace aicpu_check
