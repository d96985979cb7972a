#include "accesses.h"

#include <algorithm>

#include "differences.h"

namespace aicpu_check {
namespace {

// Whether a read past the end is more likely the test's doing. It pairs an empty input with an output that is not, or
// it declares a parameter smaller than the one that it passes: to be refused, or with the result resting on the rest.
bool TestUnderstates(const Call& call, const Outcome& outcome, Spot spot, const Outcome& roomy) {
  if (outcome.trace.wrote || outcome.trace.signal == 0 || call.IsWritten(spot.buffer)) return false;
  const auto begin = call.operands.begin();
  const auto input = std::find_if(begin, call.operands.end(), [&](auto& it) { return it.buffer == spot.buffer; });
  if (spot.offset < call.buffers[spot.buffer].size()) return false;
  if (input->is_empty()) {
    return std::any_of(begin, call.operands.end(), [](auto& it) { return it.is_output && !it.is_empty(); });
  }
  if (input == begin || !(input->is_short_list() || input->spec.elements() == 1)) return false;
  if (call.status != 0) return true;
  const Outcome before_junk = Replay(call, outcome.setup.With(Placement::kStart));
  return !before_junk.trace.finished || Compare(call, before_junk, roomy, "");
}

}  // namespace

bool CheckAccesses(Call& call, const Setup& base, const Outcome* roomy) {
  bool in_bounds = true;
  for (const Placement placement : {Placement::kExactEnd, Placement::kStart, Placement::kAlignedEnd}) {
    const Outcome outcome = Replay(call, base.With(placement));
    const std::optional<Spot> spot = outcome.FindBadAccess();
    // A kernel may count on aligned data, so with any other only an access to a guard tells against it.
    if (!spot && placement == Placement::kExactEnd) continue;
    // The next replay also finds the line that does it.
    if (placement == Placement::kExactEnd && outcome.trace.signal == 0 && spot->offset < 0) continue;
    if (spot && roomy != nullptr && TestUnderstates(call, outcome, *spot, *roomy)) {
      ReportMishap(call, outcome, Severity::kNote);
      return false;
    }
    if (!ReportMishap(call, outcome)) continue;
    if (spot && !call.IsWritten(spot->buffer) && spot->offset >= 0 &&
        spot->offset < call.buffers[spot->buffer].size()) {
      for (Operand& it : call.operands) it.written = it.written || it.buffer == spot->buffer;
      return CheckAccesses(call, base, roomy);
    }
    in_bounds = false;
  }
  return in_bounds;
}

}  // namespace aicpu_check
