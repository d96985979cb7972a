#include <fstream>

#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

std::string values_prefix;
int files_written = 0;

// A golden takes a dtype as its number, and a shape as a list.
struct AttrToJson {
  Json operator()(std::monostate) const { return {}; }
  Json operator()(const aicpu::Tensor&) const { return {}; }
  Json operator()(aicpu::DataType dtype) const { return int{dtype}; }
  Json operator()(const aicpu::TensorShape& shape) const { return shape.GetDimSizes(); }
  template <typename T>
  Json operator()(const T& scalar) const {
    return scalar;
  }
  template <typename T>
  Json operator()(const std::vector<T>& items) const {
    std::vector<Json> list;
    for (const T& item : items) list.push_back((*this)(item));
    return list;
  }
};

}  // namespace

void ExportValuesTo(const std::string& prefix) { values_prefix = prefix; }

void ExportValues(const Call& call, const Outcome& outcome) {
  if (values_prefix.empty()) return;
  const std::string file = Text(values_prefix, ++files_written);
  std::ofstream values;
  values.exceptions(std::ios::failbit | std::ios::badbit);
  values.open(file, std::ios::binary);
  std::vector<Json> inputs;
  std::vector<Json> outputs;
  std::vector<Json> changed_inputs;
  for (int i = 0; i < call.size(); ++i) {
    const Operand& tensor = call.operands[i];
    const auto add = [&](std::vector<Json>& list, std::string_view bytes) {
      list.push_back(Json::Object({{"label", call.Label(i)},
                                   {"dtype", NameOf(tensor.final_spec.dtype)},
                                   {"dims", tensor.final_spec.dims},
                                   {"offset", int64_t{values.tellp()}},
                                   {"size", bytes.size()}}));
      values << bytes;
    };
    const std::string_view after = outcome.BytesOf(call, i);
    const std::string_view before(after.empty() ? "" : call.buffers[tensor.buffer].bytes.data(), after.size());
    add(tensor.is_output ? outputs : inputs, tensor.is_output ? after : before);
    if (!tensor.is_output && after != before) add(changed_inputs, after);
  }
  values.close();

  Json::Fields attrs;
  Json::Fields defaults;
  std::vector<Json> ports;
  for (const aicpu::Attribute& attr : call.attrs) attrs.emplace_back(attr.name, std::visit(AttrToJson(), attr.value));
  if (const Schema* schema = aicpu::FindSchema(call.op)) {
    for (const Schema::Port& port : schema->inputs) {
      std::vector<int> members;
      for (int i = 0; i < call.input_count(); ++i) {
        if (call.PortOf(i) == &port) members.push_back(i);
      }
      ports.push_back(Json::Object({{"is_dynamic", port.arity == Schema::Arity::kDynamic}, {"inputs", members}}));
    }
    for (const auto& [name, kind, value] : schema->attrs) {
      if (value != nullptr) defaults.emplace_back(name, std::visit(AttrToJson(), aicpu::ValueOf(*value)));
    }
  }
  Emit("values", {{"op", call.op},
                  {"file", file},
                  {"changes", call.changes},
                  {"inputs", inputs},
                  {"outputs", outputs},
                  {"changed_inputs", changed_inputs},
                  {"attrs", Json::Object(attrs)},
                  {"defaults", Json::Object(defaults)},
                  {"ports", ports}});
}

}  // namespace aicpu_check
