#include "checks/variant.h"

#include "values.h"

namespace aicpu_check {

Call VariantOf(const Call& call, const std::string& changes) {
  Call variant = call;
  variant.changes = changes;
  variant.is_variant = true;
  variant.buffers.assign(call.size(), Buffer());
  for (int i = 0; i < call.size(); ++i) {
    const Buffer& original = call.buffers[call.operands[i].buffer];
    Buffer& buffer = variant.buffers[i];
    buffer.bytes.resize(original.size());
    original.CopyTo(buffer.bytes.data());
    buffer.holds_input = original.holds_input;
    variant.operands[i].buffer = i;
    SetSpec(variant, i, call.operands[i].spec);
  }
  return variant;
}

void SetSpec(Call& variant, int operand, const Spec& spec) {
  Operand& tensor = variant.operands[operand];
  tensor.spec = tensor.final_spec = spec;
  tensor.data_size = spec.bytes();
  variant.buffers[operand].bytes.resize(spec.bytes());
}

std::vector<long double> ValuesOf(const Call& variant, int operand) {
  const Spec& spec = variant.operands[operand].spec;
  std::vector<long double> values(spec.elements());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = ValueOf(spec.dtype, &variant.buffers[operand].bytes[i * spec.width()]);
  }
  return values;
}

void SetValues(Call& variant, int operand, const std::vector<long double>& values) {
  const Spec& spec = variant.operands[operand].spec;
  for (size_t i = 0; i < values.size(); ++i) {
    Store(spec.dtype, values[i], &variant.buffers[operand].bytes[i * spec.width()]);
  }
}

bool IsParameter(const Call& call, int input) {
  return input > 0 && (call.operands[input].is_short_list() || call.operands[input].spec.elements() == 1);
}

std::optional<Outcome> FindCrashOrBadAccess(const Call& call, const Setup& base) {
  for (const Placement placement : {Placement::kExactEnd, Placement::kStart, Placement::kAlignedEnd}) {
    Outcome outcome = Replay(call, base.With(placement));
    // kExactEnd may misalign data that the kernel rightly takes for aligned, so only a bad access counts there.
    if (placement == Placement::kExactEnd ? outcome.FindBadAccess().has_value() : !outcome.is_clean()) return outcome;
  }
  return std::nullopt;
}

}  // namespace aicpu_check
