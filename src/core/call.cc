#include "core/call.h"

#include <utility>

#include "aicpu/logging.h"
#include "core/attributes.h"
#include "core/placement.h"
#include "platform/isa.h"

namespace aicpu::lib_impl {
namespace {

bool Admits(Dims given, Dims inferred) {
  if (given.rank() != inferred.rank()) return given.HasUnknownRank();
  for (int64_t i = 0; i < given.rank(); ++i) {
    if (!MayEqual(given[i], inferred[i])) return given.HasUnknownRank();
  }
  return true;
}

[[noreturn]] void RefuseCount(const char* role, Span<Port> ports, size_t given) {
  std::string list;
  size_t required = 0;
  for (const Port& port : ports) {
    list += Text({list.empty() ? "" : ", ", port.optional ? Text({"[", port.name, "]"}) : port.name});
    if (!port.optional) ++required;
  }
  Refuse({"needs ", required < ports.size() ? Text({required, " to "}) : "", ports.size(), " ", role,
          ports.size() == 1 ? "" : "s", " (", list, "), but has ", given});
}

}  // namespace

Call::Call(const BuiltinOp& op, Mode mode, const Arguments& arguments)
    : op_(op), mode_(mode), inputs_(input_count()), outputs_(output_count()), attrs_(op.schema.attrs.size()) {
  // The platform layer lies below logging, so its one warning is logged here.
  if (const char* cap = TakeIgnoredIsaCap())
    WriteLog(LogLevel::kWarning,
             Text({"AICPU_MAX_ISA=", cap, " is ignored: it is not baseline, avx2, avx512 or neon"}));
  if (const size_t given = arguments.input_count(); given != input_count()) {
    const bool is_allowed =
        given < input_count() ? op.schema.inputs[given].optional : arguments.leniency() == Leniency::kCann;
    if (!is_allowed) RefuseCount("input", op.schema.inputs, given);
  }
  if (arguments.output_count() != output_count()) RefuseCount("output", op.schema.outputs, arguments.output_count());
  BindAttrs(arguments);
  BindTensors(arguments);
  op.check(*this);
  // Inference may go through an input's values too, if it is given them.
  if (mode == Mode::kRun || (mode == Mode::kInfer && op.infer != nullptr)) {
    for (const Operand& tensor : inputs_) tensor.RequireWithinLimit();
  }
}

int64_t Call::BoundScratch(const Host& host) {
  host_ = &host;
  for (const Output& out : outputs_) {
    if (out.elements < 0)
      Refuse({out.name, " has shape ", out.dims, ", but its dims must be known to bound the scratch"});
  }
  return op_.bound(*this);
}

void Call::BindAttrs(const Arguments& arguments) {
  const Span<AttrSpec> specs = op_.schema.attrs;
  const auto find = [&](std::string_view name) {
    return std::find_if(specs.begin(), specs.end(), [&](const AttrSpec& spec) { return spec.name == name; });
  };
  const Leniency leniency = arguments.leniency();
  for (size_t i = 0; i < specs.size(); ++i) attrs_[i].value = specs[i].fallback;
  bool any_unknown = false;
  arguments.ForEachAttr([&](std::string_view name, const Attribute::Value& value) {
    if (const AttrSpec* spec = find(name); spec != specs.end()) {
      attrs_[spec - specs.begin()] = {ReadOption(*spec, value, /*converts=*/leniency == Leniency::kNone), true};
    } else {
      any_unknown = true;
    }
  });
  if (!any_unknown) return;
  arguments.ForEachAttr([&](std::string_view name, const Attribute::Value& value) {
    if (find(name) == specs.end()) CheckUnknownAttr(name, value, leniency);
  });
}

void Call::CheckUnknownAttr(std::string_view name, const Attribute::Value& value, Leniency leniency) const {
  const Span<AttrSpec> specs = op_.schema.attrs;
  bool is_harmless = name.substr(0, 1) == "_" || KindOf(value) == AttrKind::kType;  // a framework's
  for (size_t i = 0; i < specs.size(); ++i) {
    if (!LooksLike(name, specs[i])) continue;
    if (HoldsDefault(value, specs[i])) {
      is_harmless = true;
    } else if (!attrs_[i].given) {
      RefuseAsMistakeFor(name, specs[i].name);
    }
  }
  if (leniency == Leniency::kNone || (leniency == Leniency::kFramework && !is_harmless)) RefuseUnknown(name, specs);
}

void Call::BindTensors(const Arguments& arguments) {
  for (size_t i = 0; i < input_count(); ++i) {
    const Port& port = op_.schema.inputs[i];
    Operand& tensor = inputs_[i];
    if (port.optional && (i >= arguments.input_count() || arguments.input(i).dtype == DT_UNDEFINED)) {
      static constexpr int64_t kNoElements = 0;
      tensor = Operand::Of({DT_UNDEFINED, nullptr, {&kNoElements, 1}, {}, 0}, port.name);
      continue;
    }
    tensor = Operand::Of(arguments.input(i), port.name);
    if (mode_ != Mode::kInfer && tensor.elements < 0) {
      Refuse({tensor.name, " has shape ", tensor.dims, ", but an input's dims must be known to run"});
    }
    RequireType(tensor, port);
  }
  for (size_t i = 0; i < output_count(); ++i) {
    const Port& port = op_.schema.outputs[i];
    const DataType dtype = port.like >= 0 ? inputs_[port.like].dtype : port.dtypes.first();
    const View view = mode_ != Mode::kInfer ? arguments.output(i) : View{dtype, nullptr, {&kUnknownRank, 1}, {}, 0};
    if (view.dtype != dtype) Refuse({port.name, " has dtype ", view.dtype, ", but must be ", dtype});
    static_cast<Operand&>(outputs_[i]) = Operand::Of(view, port.name);
    outputs_[i].written = true;
  }
  for (size_t i = output_count(); i-- > 0;) Unplace(outputs_[i]);
  for (size_t i = input_count(); i-- > 0;) Unplace(inputs_[i]);
}

void Call::RequireType(const View& tensor, const Port& port) const {
  if (port.like < 0) {
    if (port.dtypes.Has(tensor.dtype)) return;
    Refuse({port.name, " has dtype ", tensor.dtype, ", but must be ", OneOf(port.dtypes)});
  }
  if (const Operand& other = inputs_[port.like]; tensor.dtype != other.dtype) {
    Refuse({port.name, " has dtype ", tensor.dtype, ", but must be ", other.dtype, ", as ", other.name, " is"});
  }
}

void Call::RequireOutputShape(size_t i, Dims dims) const {
  const Operand& tensor = output(i);
  if (!Admits(tensor.dims, dims))
    Refuse({tensor.name, " has shape ", tensor.dims, ", but the result has shape ", dims});
}

void Call::SizeOutput(size_t i, Dims dims) {
  RequireOutputShape(i, dims);
  Output& tensor = outputs_[i];
  sized_outputs_ = true;
  tensor.inferred = Shape(dims);
  tensor.dims = tensor.inferred.dims();
  static_cast<Operand&>(tensor) = Operand::Of(tensor, tensor.name);
  if (mode_ != Mode::kRun) return;
  if (tensor.stated_bytes < static_cast<uint64_t>(tensor.bytes)) {
    Refuse({tensor.name, " has unknown dims and a data size of ", tensor.stated_bytes,
            " bytes, but the result, of shape ", dims, ", needs ", tensor.bytes});
  }
  Unplace(tensor);
  CheckPlacement();
}

[[gnu::noinline]] void Call::CheckApart(const Binding& out, const Binding& other) const {
  if (!out.placed || !other.placed || out.bytes == 0 || other.bytes == 0) return;
  RequireApart(out, other, op_.in_place && &out == outputs_.begin() && &other == inputs_.begin());
}

void Call::CheckPlacement() {
  do {
    Binding& tensor = *std::exchange(unplaced_, unplaced_->next_unplaced);
    tensor.placed = true;
    if (tensor.bytes == 0 || (tensor.data == nullptr && mode_ == Mode::kInfer)) continue;
    RequireUsable(tensor);
    if (tensor.written) {
      if (!tensor.dense()) RequireDistinctElements(tensor);
      for (const Binding& in : inputs_) {
        if (MayMeet(tensor, in)) CheckApart(tensor, in);
      }
    }
    for (const Output& out : outputs_) {
      if (!MayMeet(out, tensor) || &out == &tensor) continue;
      tensor.written ? CheckApart(tensor, out) : CheckApart(out, tensor);
    }
  } while (unplaced_ != nullptr);
}

}  // namespace aicpu::lib_impl
