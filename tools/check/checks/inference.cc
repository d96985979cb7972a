#include "checks/checks.h"

#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

std::string SpecText(const Spec& spec) {
  return Text(spec.dtype == aicpu::DT_UNDEFINED ? "" : NameOf(spec.dtype) + " ", List(spec.dims));
}

// The names of the ports that the tensor at `index` may belong to: after an optional or dynamic port, there are
// several.
std::vector<std::string> PortsOf(const std::vector<Schema::Port>& ports, size_t index) {
  std::vector<std::string> names;
  bool is_certain = true;
  for (size_t i = 0; i < ports.size(); ++i) {
    is_certain = is_certain && ports[i].arity == Schema::Arity::kOne;
    if (is_certain && i == index) return {ports[i].name};
    if (!is_certain) names.push_back(ports[i].name);
  }
  return names;
}

}  // namespace

Outcome Infer(const Call& call) {
  return Replay(call, Setup().With(Placement::kUnguarded).Changed(&Setup::infer, true));
}

void AllowWritesByDesign(Call& call) {
  const Schema* schema = aicpu::FindSchema(call.op);
  const int inputs = call.input_count();
  // With no proto, the names are those that the test gave.
  const auto names_of = [&](int i) -> std::vector<std::string> {
    if (schema != nullptr) return i < inputs ? PortsOf(schema->inputs, i) : PortsOf(schema->outputs, i - inputs);
    return std::vector<std::string>(call.operands[i].name.empty() ? 0 : 1, call.operands[i].name);
  };
  const auto share_a_name = [](const std::vector<std::string>& a, const std::vector<std::string>& b) {
    return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
  };
  std::vector<std::string> output_ports;
  for (size_t i = 0; schema != nullptr && i < schema->outputs.size(); ++i)
    output_ports.push_back(schema->outputs[i].name);
  const bool has_no_output = schema != nullptr ? output_ports.empty() : inputs == call.size();

  for (int i = 0; i < inputs; ++i) {
    Operand& input = call.operands[i];
    input.may_be_written = has_no_output || share_a_name(names_of(i), output_ports);
    for (int k = inputs; k < call.size(); ++k) {
      if (!has_no_output && !share_a_name(names_of(i), names_of(k))) continue;
      input.may_be_written = true;
      if (const int buffer = call.operands[k].buffer; buffer >= 0) call.buffers[buffer].holds_input = true;
    }
  }
}

Inference CheckInference(const Call& call) {
  const int inputs = call.input_count();
  const Outcome outcome = Infer(call);
  const auto note = [&](const std::string& text, int operand = -1) {
    Report(call, outcome, {"inference", text, operand, outcome.trace.frames, Severity::kNote});
  };
  if (!outcome.trace.finished) {
    note("inference crashes or hangs on a call that the kernel accepts");
  } else if (outcome.trace.error_kind == aicpu::ErrorKind::kUndeclared) {
    ReportUnchecked("inference", "the op lacks a shape rule or a proto");
  } else if (outcome.trace.status != 0) {
    note(Text("inference refuses a call that the kernel accepts: ", outcome.trace.message));
  } else {
    for (int i = inputs; i < call.size(); ++i) {
      const Spec& written = call.operands[i].final_spec;
      const Spec& inferred = outcome.specs[i - inputs];
      if (!inferred.AdmitsDtype(written.dtype) || !inferred.AdmitsDims(written.dims)) {
        note(Text(call.Label(i), " is ", SpecText(written), ", but inference gives ", SpecText(inferred)), i);
      }
    }
    return {outcome.specs};
  }
  const bool has_rule = outcome.trace.error_kind != aicpu::ErrorKind::kUndeclared;
  return {std::vector<Spec>(call.size() - inputs, {aicpu::DT_UNDEFINED, kUnknownRank}), /*refuses=*/has_rule};
}

bool InferenceConfirms(const Call& call) {
  const Outcome outcome = Infer(call);
  const auto same_dims = [](const Spec& inferred, const Operand& tensor) {
    return inferred.dims == tensor.final_spec.dims;
  };
  return outcome.returned(0) &&
         std::equal(outcome.specs.begin(), outcome.specs.end(), call.operands.begin() + call.input_count(), same_dims);
}

}  // namespace aicpu_check
