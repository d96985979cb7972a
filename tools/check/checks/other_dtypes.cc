// Runs a call in each other dtype that the proto lists for its data.
#include <cmath>
#include <csignal>

#include "checks/checks.h"
#include "checks/variant.h"
#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

using aicpu::DataType;

bool Allows(const Schema::Port* port, DataType dtype) {
  return port != nullptr && std::count(port->dtypes.begin(), port->dtypes.end(), dtype) > 0;
}

bool IsForIndices(const Schema::Port* port) {
  const auto is_index = [](DataType dtype) { return dtype == aicpu::DT_INT32 || dtype == aicpu::DT_INT64; };
  return port != nullptr && std::all_of(port->dtypes.begin(), port->dtypes.end(), is_index);
}

// The input whose dtype a kernel dispatches on, at a guess: the first that shares its dtype with the first output.
int DataInput(const Call& call) {
  for (int i = 0; i < call.input_count() && call.input_count() < call.size(); ++i) {
    const bool has_output_dtype = call.operands[i].spec.dtype == call.operands[call.input_count()].spec.dtype;
    if (has_output_dtype && !IsForIndices(call.PortOf(i))) return i;
  }
  return 0;
}

// The operands that change dtype with the data: all that share its dtype, but for indices that only happen to.
std::vector<int> OperandsLike(const Call& call, int data) {
  std::vector<int> operands;
  for (int i = 0; i < call.size(); ++i) {
    const bool is_index = IsForIndices(call.PortOf(i)) && !IsForIndices(call.PortOf(data));
    if (call.operands[i].spec.dtype == call.operands[data].spec.dtype && !is_index) operands.push_back(i);
  }
  return operands;
}

// Such as Cast's dst_type, which a variant's output would contradict.
bool HasDtypeAttribute(const Call& call) {
  const auto names_dtype = [](const auto& attr) { return attr.name.find("type") != std::string::npos; };
  const std::vector<Schema::Attr>& declared = aicpu::FindSchema(call.op)->attrs;
  return std::any_of(call.attrs.begin(), call.attrs.end(), names_dtype) ||
         std::any_of(declared.begin(), declared.end(), names_dtype);
}

bool Fits(DataType dtype, long double value) {
  char element[16] = {};
  Store(dtype, value, element);
  if (!std::isfinite(value)) return IsFloat(dtype);
  return std::abs(ValueOf(dtype, element) - value) <= (IsFloat(dtype) ? std::abs(value) / 64 : 0);
}

// The call with those operands in another dtype. If that cannot hold the values, they are mapped in order onto 1 to 7,
// which neither overflow nor divide by zero.
std::optional<Call> Converted(const Call& call, const std::vector<int>& operands, DataType dtype) {
  Call variant = VariantOf(call, Text("in ", NameOf(dtype)));
  std::vector<std::vector<long double>> values(call.size());
  std::vector<long double> all;
  for (const int i : operands) {
    if (!Allows(call.PortOf(i), dtype)) return std::nullopt;
    if (!call.operands[i].is_output) values[i] = ValuesOf(variant, i);
    all.insert(all.end(), values[i].begin(), values[i].end());
  }
  if (!std::all_of(all.begin(), all.end(), [&](long double value) { return Fits(dtype, value); })) {
    if (!std::all_of(all.begin(), all.end(), [](long double value) { return std::isfinite(value); })) {
      return std::nullopt;
    }
    const auto [low, high] = std::minmax_element(all.begin(), all.end());
    const long double step = *high > *low ? (*high - *low) / 6 : 1;
    for (const int i : operands) {
      for (long double& value : values[i]) value = 1 + std::round((value - *low) / step);
    }
    variant.changes += ", with the values scaled to whole numbers from 1 to 7";
  }
  for (const int i : operands) {
    SetSpec(variant, i, {dtype, call.operands[i].spec.dims});
    SetValues(variant, i, values[i]);
  }
  return variant;
}

// Whether the conversion changed an input after the first whose values were whole, and so may be indices or sizes.
bool MayChangeIndices(const Call& call, const Call& variant, const std::vector<int>& operands) {
  const Call own = VariantOf(call, "");
  const auto is_whole = [](long double value) { return value == std::trunc(value); };
  return std::any_of(operands.begin(), operands.end(), [&](int i) {
    if (i == 0 || call.operands[i].is_output) return false;
    const std::vector<long double> old = ValuesOf(own, i);
    return std::all_of(old.begin(), old.end(), is_whole) && old != ValuesOf(variant, i);
  });
}

// Whether inference gives the call's own output dims, and no other dtypes than its own.
bool InferenceAccepts(const Call& call) {
  const Outcome outcome = Infer(call);
  const auto matches = [](const Spec& inferred, const Operand& output) {
    return inferred.dims == output.spec.dims && inferred.AdmitsDtype(output.spec.dtype);
  };
  return outcome.returned(0) &&
         std::equal(outcome.specs.begin(), outcome.specs.end(), call.operands.begin() + call.input_count(), matches);
}

}  // namespace

void ReportDtypeRun(const Call& call) {
  if (call.input_count() == 0) return;
  const int data = DataInput(call);
  std::vector<std::string> declared;
  if (const Schema::Port* port = call.PortOf(data)) {
    for (const DataType dtype : port->dtypes) declared.push_back(NameOf(dtype));
  }
  ReportEvent("dtype", {{"ran", NameOf(call.operands[data].spec.dtype)}, {"declared", declared}});
}

void TryOtherDtypes(const Call& call, const Setup& base) {
  const int data = DataInput(call);
  const Schema::Port* port = call.PortOf(data);
  if (port == nullptr || !IsReal(call.operands[data].spec.dtype)) return;
  const std::vector<int> operands = OperandsLike(call, data);
  if (call.operands[operands.back()].is_output && HasDtypeAttribute(call)) return;
  const bool inference_agrees = InferenceAccepts(call);
  for (const DataType dtype : port->dtypes) {
    // Goldens and kernels have no common idea of arithmetic on bools.
    if (dtype == call.operands[data].spec.dtype || dtype == aicpu::DT_BOOL || !IsNumber(dtype)) continue;
    const std::optional<Call> variant = Converted(call, operands, dtype);
    if (!variant || (inference_agrees && !InferenceAccepts(*variant))) continue;
    if (const std::optional<Outcome> failed = FindCrashOrBadAccess(*variant, base)) {
      // With no inference to confirm them, the outputs' dtypes and sizes are the checker's guess.
      const bool is_proper = inference_agrees && !MayChangeIndices(call, *variant, operands);
      ReportCrashOrBadAccess(*variant, *failed, is_proper ? Severity::kFault : Severity::kNote);
      if (failed->trace.signal == SIGALRM) return;
    } else if (const Outcome outcome = Replay(*variant, base); outcome.returned_as_declared(*variant)) {
      ReportDtypeRun(*variant);
      ExportValues(*variant, outcome);
    }
  }
}

}  // namespace aicpu_check
