#include "checks/differences.h"

#include "values.h"

namespace aicpu_check {
namespace {

bool Differs(const Call& call, const Setup& setup, const Outcome& reference) {
  const Outcome outcome = Replay(call, setup);
  return !outcome.trace.finished || Compare(call, outcome, reference, "");
}

}  // namespace

std::optional<Finding> Compare(const Call& call, const Outcome& outcome, const Outcome& reference, const char* kind) {
  if ((outcome.trace.status == 0) != (reference.trace.status == 0)) {
    return Finding{kind, Text("returns ", StatusText(outcome.trace), ", but ", StatusText(reference.trace))};
  }
  if (reference.trace.status != 0) return std::nullopt;
  for (int i = 0; i < call.size(); ++i) {
    if (!call.operands[i].may_be_written) continue;
    if (const int k = i - call.input_count(); k >= 0 && outcome.specs[k].dims != reference.specs[k].dims) {
      const std::string got = List(outcome.specs[k].dims);
      return Finding{kind, Text(call.Label(i), " has the shape ", got, ", but ", List(reference.specs[k].dims)), i};
    }
    const std::string_view got = outcome.BytesOf(call, i);
    const std::string_view wanted = reference.BytesOf(call, i);
    if (const auto at = FirstDifference(call.operands[i].final_spec.dtype, wanted, got)) {
      return Finding{kind, DifferenceText(call, i, *at, &got[*at], &wanted[*at]), i};
    }
  }
  return std::nullopt;
}

bool Repeats(const Call& call, const Outcome& reference, int runs) {
  for (int run = 0; run < runs; ++run) {
    if (Differs(call, reference.setup.Changed(&Setup::second_call, run % 2 == 0), reference)) return false;
  }
  return true;
}

// Quick calls get more runs, since a random op with few values can repeat itself by luck.
bool DiffersRepeatably(const Call& call, const Setup& setup, const Outcome& reference) {
  const bool is_quick = reference.is_quick();
  const bool is_race = setup.shards == Shards::kThreads;  // a race need not show every time
  const int runs = is_quick || is_race ? 8 : 1;
  int differing = 0;
  for (int run = 0; run < runs && !(is_race && differing > 0); ++run) differing += Differs(call, setup, reference);
  return differing >= (is_race ? 1 : runs) && Repeats(call, reference, is_quick ? 32 : 2);
}

}  // namespace aicpu_check
