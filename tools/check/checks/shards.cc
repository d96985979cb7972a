#include <csignal>

#include "checks/checks.h"
#include "checks/differences.h"
#include "replay/signals.h"
#include "values.h"

namespace aicpu_check {
namespace {

bool FindOverlap(const Call& call, const Setup& setup) {
  const Outcome outcome = Replay(call, setup.Changed(&Setup::watch_writes, true));
  const Trace& trace = outcome.trace;
  const std::optional<Location> location = outcome.arena.Locate(trace.overlap);
  if (!location || IsAtomic(trace)) return false;
  int operand = call.size() - 1;
  while (call.operands[operand].buffer != location->buffer) --operand;
  const std::string text = Text("two shards write ", PlaceText(call, operand, location->offset), "; one of them is [",
                                trace.overlap_begin, ", ", trace.overlap_end, ")");
  Report(call, outcome, {"shards-overlap", text, operand, trace.frames});
  return true;
}

// Whether the checker's own limit of time or memory ended the replay. Running out of memory with one or two CPUs is the
// kernel's fault, as it comes of GetCPUNum - 2 wrapping around.
bool HitCheckersLimit(const Outcome& outcome, const Outcome& reference) {
  if (outcome.trace.signal == SIGALRM) return outcome.setup.shards == Shards::kFinest || !reference.is_far_from_limit();
  return outcome.ran_out_of_memory() && outcome.setup.cpus > 2;
}

void CheckGrain(const Call& call, const Outcome& outcome) {
  const Trace& trace = outcome.trace;
  if (trace.skipped_total == 0 || !outcome.returned(0)) return;
  const std::string text = Text("gives ParallelFor a grain of ", trace.skipped_grain, " for a total of ",
                                trace.skipped_total, ": CANN skips the work, and returns OK");
  Report(call, outcome, {"zero-grain", text, -1, trace.skipped_frames});
}

bool FindDifference(const Call& call, const Outcome& outcome, const Outcome& reference, Allowances allowed) {
  std::optional<Finding> finding =
      Compare(call, outcome, reference, call.status == 0 ? "shards-differ" : "dropped-error");
  if (!finding || !DiffersRepeatably(call, outcome.setup, reference)) return false;
  finding->text =
      Text(outcome.setup.shards == Shards::kThreads ? "the shards race: " : "the result depends on the shards: ",
           finding->text, " with GetCPUNum ", reference.setup.cpus, " and one shard at a time");
  finding->frames = outcome.trace.split_frames;
  const bool is_sum = allowed.long_sums && finding->operand >= 0 && IsFloat(call.operands[finding->operand].spec.dtype);
  if (is_sum) finding->severity = Severity::kNote;
  Report(call, outcome, *finding);
  return true;
}

}  // namespace

bool CheckShards(const Call& call, const Outcome& reference, Allowances allowed) {
  if (!reference.trace.asked_cpus) return true;  // so it never called ParallelFor either
  const bool is_valid = call.status == 0;
  const Setup base = reference.setup.With(Shards::kInOrder).WithCpus(8);
  const Setup finest = base.With(Shards::kFinest).WithCpus(48);
  std::vector<Setup> setups = {base.WithCpus(1),
                               base.WithCpus(2),
                               base.WithCpus(3),
                               base,
                               base.WithCpus(48),
                               base.With(Shards::kReversed),
                               finest};
  bool explained = false;  // once an overlap is reported, the differences that it causes are not
  if (is_valid && !allowed.shared_cells) {
    explained = FindOverlap(call, base) || FindOverlap(call, finest);
    setups.push_back(base.With(Shards::kThreads));
  }

  bool survived = true;
  for (const Setup& setup : setups) {
    const Outcome outcome = Replay(call, setup);
    if (HitCheckersLimit(outcome, reference)) {
      ReportUnchecked("some shards", "the replay reached its limit of time or memory");
      continue;
    }
    // Tiling may have made a refused call bad in other ways, which a shard meets before its error.
    if (!is_valid && !call.changes.empty() && !outcome.is_clean()) continue;
    if (ReportCrashOrBadAccess(call, outcome)) {
      survived = false;
      if (outcome.trace.signal == SIGALRM) break;
      continue;
    }
    CheckGrain(call, outcome);
    if (!explained && !allowed.any_values) explained = FindDifference(call, outcome, reference, allowed);
  }
  return survived;
}

}  // namespace aicpu_check
