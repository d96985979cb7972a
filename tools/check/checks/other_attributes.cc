// Runs a call without an optional attribute, and with an axis out of range. On a device, the graph supplies defaults
// and may check axes before a kernel runs, so all that is found here is a note.
#include "checks/differences.h"
#include "checks/variant.h"

namespace aicpu_check {
namespace {

bool NamesAxis(const std::string& name) {
  return name == "axis" || name == "axes" || name == "dim" || name == "dimension";
}

void Note(const Call& variant, const Outcome& outcome, const char* kind, const std::string& text) {
  Report(variant, outcome, {kind, text, -1, outcome.trace.frames, Severity::kNote});
}

void TryWithout(const Call& call, const Schema::Attr& optional, const Setup& base) {
  const auto is_it = [&](const aicpu::Attribute& attr) { return attr.name == optional.name; };
  if (std::none_of(call.attrs.begin(), call.attrs.end(), is_it)) return;
  Call absent = VariantOf(call, Text("without the attribute ", optional.name));
  absent.attrs.erase(std::find_if(absent.attrs.begin(), absent.attrs.end(), is_it));
  Call with_default = absent;
  with_default.attrs.emplace_back(optional.name, aicpu::ValueOf(*optional.default_value));
  const Outcome wanted = Replay(with_default, base);
  if (!wanted.is_clean() || !wanted.returned(0)) return;  // the default does not suit this call's tensors

  const Outcome outcome = Replay(absent, base);
  const std::string without = Text("without its optional attribute ", optional.name);
  if (!outcome.is_clean()) {
    Note(absent, outcome, "optional-attribute", Text("crashes or leaves its tensors ", without));
  } else if (const std::optional<Finding> difference = Compare(absent, outcome, wanted, "")) {
    Note(absent, outcome, "optional-attribute", Text(without, ": ", difference->text, " with the proto's default"));
  }
}

void TryBadAxis(const Call& variant, const std::string& name, const Setup& base) {
  const Outcome outcome = Replay(variant, base);
  if (outcome.is_clean() && !outcome.returned(0)) return;
  Note(variant, outcome, "axis",
       Text(outcome.is_clean() ? "returns OK" : "crashes or leaves its tensors", " when ", name, " is out of range"));
}

}  // namespace

void TryOtherAttributes(const Call& call, const Setup& base) {
  if (const Schema* schema = aicpu::FindSchema(call.op)) {
    for (const Schema::Attr& attr : schema->attrs) {
      if (attr.default_value != nullptr) TryWithout(call, attr, base);
    }
  }

  int64_t bad_axis = 0;  // past the rank of every tensor, even for an op that inserts an axis
  for (const Operand& tensor : call.operands) bad_axis = std::max<int64_t>(bad_axis, tensor.spec.dims.size() + 1);
  const auto variant_for = [&](const std::string& name) { return VariantOf(call, Text(name, " set to ", bad_axis)); };
  for (size_t i = 0; i < call.attrs.size(); ++i) {
    if (!NamesAxis(call.attrs[i].name)) continue;
    Call variant = variant_for(call.attrs[i].name);
    int64_t* axis = std::get_if<int64_t>(&variant.attrs[i].value);
    if (Dims* axes = std::get_if<Dims>(&variant.attrs[i].value); axes != nullptr && !axes->empty()) axis = axes->data();
    if (axis == nullptr) continue;
    *axis = bad_axis;
    TryBadAxis(variant, call.attrs[i].name, base);
  }
  for (int i = 0; i < call.input_count(); ++i) {
    const std::string& name = call.PortOf(i) != nullptr ? call.PortOf(i)->name : call.operands[i].name;
    if (!NamesAxis(name) || !call.operands[i].is_short_list()) continue;
    Call variant = variant_for(name);
    SetValues(variant, i, {static_cast<long double>(bad_axis)});
    TryBadAxis(variant, name, base);
  }
}

}  // namespace aicpu_check
