// Runs a call with the shapes that tests most often leave out: a dim of 0 or 1, and a scalar.
#include <csignal>

#include "checks/checks.h"
#include "checks/variant.h"
#include "report/report.h"

namespace aicpu_check {
namespace {

using InputDims = std::vector<Dims>;

constexpr size_t kMaxShapes = 64;

// Sets an axis of one input to `length`, and with it the like axis of every other input that holds data. That is an
// axis of the same length: the one that broadcasting would align with it, or else the one at the same position.
InputDims WithLikeAxes(const Call& call, InputDims dims, int input, int axis, int64_t length) {
  const Dims leader = dims[input];
  for (int i = 0; i < call.input_count(); ++i) {
    const int rank = static_cast<int>(dims[i].size());
    for (const int like : {axis + rank - static_cast<int>(leader.size()), axis}) {
      if (IsParameter(call, i) || like < 0 || like >= rank || dims[i][like] != leader[axis]) continue;
      dims[i][like] = length;
      break;
    }
  }
  return dims;
}

// Each change is made to all the inputs that have that dim, and then to one alone, as for broadcasting.
std::vector<InputDims> ShapesToTry(const Call& call) {
  InputDims own;
  for (int i = 0; i < call.input_count(); ++i) own.push_back(call.operands[i].spec.dims);
  std::vector<InputDims> shapes;
  const auto add = [&](const InputDims& dims) {
    const bool is_new = dims != own && std::count(shapes.begin(), shapes.end(), dims) == 0;
    if (is_new && shapes.size() < kMaxShapes) shapes.push_back(dims);
  };
  for (int input = 0; input < call.input_count(); ++input) {
    if (IsParameter(call, input)) continue;
    const auto add_together_and_alone = [&](const InputDims& together) {
      InputDims alone = own;
      alone[input] = together[input];
      add(together);
      add(alone);
    };
    for (int axis = 0; axis < static_cast<int>(own[input].size()); ++axis) {
      for (const int64_t length : {0, 1}) add_together_and_alone(WithLikeAxes(call, own, input, axis, length));
    }
    InputDims scalars = own;
    for (int i = 0; i < call.input_count(); ++i) {
      if (own[i] == own[input] && !IsParameter(call, i)) scalars[i].clear();
    }
    add_together_and_alone(scalars);
  }
  return shapes;
}

// Gives the variant's outputs the dims that inference says. False if it refuses, or cannot tell them.
bool SizeOutputs(Call& variant) {
  const Outcome inferred = Infer(variant);
  if (!inferred.returned(0)) return false;
  for (int i = variant.input_count(); i < variant.size(); ++i) {
    const Spec spec = {variant.operands[i].spec.dtype, inferred.specs[i - variant.input_count()].dims};
    if (spec.bytes() < 0 || spec.bytes() > kMaxCallBytes) return false;
    SetSpec(variant, i, spec);
  }
  return true;
}

// Whether a bad access comes of an index that the smaller shape has put out of range, and so of the checker's change.
// Any input but the first may hold indices as floats.
bool IsMendedByZeroIndices(Call variant, const Setup& base) {
  bool has_indices = false;
  for (int i = 0; i < variant.input_count(); ++i) {
    if (i == 0 && !variant.operands[i].is_integer()) continue;
    variant.buffers[i].bytes.assign(variant.buffers[i].bytes.size(), '\0');
    has_indices = true;
  }
  return has_indices && (!SizeOutputs(variant) || !FindCrashOrBadAccess(variant, base));
}

}  // namespace

void TryOtherShapes(const Call& call, const Setup& base) {
  if (!InferenceConfirms(call)) return;
  for (const InputDims& dims : ShapesToTry(call)) {
    Call variant = VariantOf(call, "");
    for (int i = 0; i < call.input_count(); ++i) {
      if (dims[i] == call.operands[i].spec.dims) continue;
      SetSpec(variant, i, {call.operands[i].spec.dtype, dims[i]});
      variant.changes += Text(variant.changes.empty() ? "" : ", ", call.Name(i), " cut to ", List(dims[i]));
    }
    if (!SizeOutputs(variant)) continue;
    const std::optional<Outcome> failed = FindCrashOrBadAccess(variant, base);
    if (!failed) continue;
    const bool is_bad_index = failed->FindBadAccess() && IsMendedByZeroIndices(variant, base);
    ReportCrashOrBadAccess(variant, *failed, is_bad_index ? Severity::kNote : Severity::kFault);
    if (failed->trace.signal == SIGALRM) return;
  }
}

}  // namespace aicpu_check
