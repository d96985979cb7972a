#include "checks/checks.h"
#include "checks/differences.h"
#include "checks/variant.h"

namespace aicpu_check {
namespace {

// Whether a read past the end of an input is more likely the test's doing than the kernel's. Some tests pair an empty
// input with an output that is not empty. Others declare a scalar or a short list smaller than the one that they pass,
// and then either expect a refusal or get a result that depends on the undeclared part.
bool IsTestsFault(const Call& call, const Outcome& outcome, Location location, const Outcome& unguarded) {
  if (outcome.trace.wrote || outcome.trace.signal == 0 || call.MayBeWritten(location.buffer)) return false;
  if (location.offset < call.buffers[location.buffer].size()) return false;
  const auto is_in_buffer = [&](const Operand& tensor) { return tensor.buffer == location.buffer; };
  const auto input = std::find_if(call.operands.begin(), call.operands.end(), is_in_buffer);
  if (input->is_empty()) return call.AnyOperand([](auto& tensor) { return tensor.is_output && !tensor.is_empty(); });
  if (!IsParameter(call, input - call.operands.begin())) return false;
  if (call.status != 0) return true;
  const Outcome with_other_neighbor = Replay(call, outcome.setup.With(Placement::kStart));
  return !with_other_neighbor.trace.finished || Compare(call, with_other_neighbor, unguarded, "");
}

}  // namespace

bool CheckAccesses(Call& call, const Setup& base, const Outcome* unguarded) {
  bool in_bounds = true;
  for (const Placement placement : {Placement::kExactEnd, Placement::kStart, Placement::kAlignedEnd}) {
    const Outcome outcome = Replay(call, base.With(placement));
    const std::optional<Location> location = outcome.FindBadAccess();
    // kExactEnd may misalign data that the kernel rightly takes for aligned, so only a bad access counts there.
    if (!location && placement == Placement::kExactEnd) continue;
    // A write before the start is left to the kStart replay, whose guard page also tells the line.
    if (placement == Placement::kExactEnd && outcome.trace.signal == 0 && location->offset < 0) continue;
    if (location && unguarded != nullptr && IsTestsFault(call, outcome, *location, *unguarded)) {
      ReportCrashOrBadAccess(call, outcome, Severity::kNote);
      return false;
    }
    if (!ReportCrashOrBadAccess(call, outcome)) continue;
    if (location && location->IsInside(call) && !call.MayBeWritten(location->buffer)) {
      for (Operand& tensor : call.operands) tensor.may_be_written |= tensor.buffer == location->buffer;
      return CheckAccesses(call, base, unguarded);
    }
    in_bounds = false;
  }
  return in_bounds;
}

}  // namespace aicpu_check
