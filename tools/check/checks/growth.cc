#include <cmath>
#include <csignal>
#include <set>

#include "checks/checks.h"
#include "checks/tiling.h"
#include "replay/scheduler.h"
#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

constexpr int64_t kMaxElements = 4 << 20;  // some kernels go parallel only at 2M elements
constexpr int64_t kMaxElementsOnceSplit = 600'000;
constexpr double kSlowSeconds = 0.5;   // a call that takes this long grows no further
constexpr double kSearchSeconds = 2;   // the CPU time that may go into finding valid tilings
constexpr double kOtherPathSlack = 8;  // widens the tolerance, as a larger call may round in another way

std::string WithoutNumbers(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; }), text.end());
  return text;
}

// The call with the shapes that the kernel set on its outputs declared from the start, as tiling needs them.
Call WithFinalShapes(Call call) {
  for (Operand& tensor : call.operands) {
    if (call.status != 0 || tensor.spec == tensor.final_spec) continue;
    tensor.spec = tensor.final_spec;
    tensor.data_size = std::max<int64_t>(tensor.spec.bytes(), 0);
  }
  return call;
}

// Finds tilings that give the test's own result repeated, and grows each until ParallelFor splits it.
class Growth {
 public:
  Growth(const Call& call, const Outcome& reference)
      : call_(WithFinalShapes(call)),
        results_(call_),
        reference_(reference),
        one_shard_(reference.setup.With(Shards::kWhole).WithCpus(8)),
        is_refused_(call.status != 0),
        inference_agrees_(InferenceConfirms(call_)) {
    for (int i = 0; i < call.size(); ++i) {
      const Operand& tensor = call.operands[i];
      sets_shapes_ = sets_shapes_ || !(tensor.spec == tensor.final_spec);
      if (!tensor.may_be_written || tensor.buffer < 0) continue;
      Buffer& buffer = results_.buffers[tensor.buffer];
      buffer.bytes.assign(reference.arena.addresses()[tensor.buffer], buffer.size());
    }
  }

  bool Run() {
    const bool is_promising = LinksParallelFor() && (!is_refused_ || RefusalRestsOnValues());
    const size_t max = !is_promising ? 1 : is_refused_ ? 8 : 3;
    // A refusal may come before the kernel notices a bad tiling, so a refused call first gets each anchor's likeliest.
    for (const size_t depth : {is_refused_ ? 1 : SIZE_MAX, SIZE_MAX}) {
      for (const Anchor anchor : AnchorsOf(call_)) GrowAround(anchor, depth, was_split_ && !is_refused_ ? 2 : max);
    }
    if (!was_split_ && !found_fault_ && !is_refused_ && reference_.trace.sites_split == 0) {
      ReportUnchecked("the parallel path", !LinksParallelFor() ? "the kernel never calls ParallelFor"
                                           : tries_ == 0       ? "no tiling of the call gives its output, repeated"
                                                               : "no tiling within the limits makes ParallelFor split");
    }
    return was_split_;
  }

 private:
  // Whether the kernel refuses the call for its values, and not its shapes. All zeros or all ones mend most bad values.
  bool RefusalRestsOnValues() const {
    for (const char byte : {'\0', '\1'}) {
      Call other = call_;
      for (Buffer& buffer : other.buffers) buffer.bytes.assign(buffer.bytes.size(), byte);
      if (!IsSameRefusal(Replay(other, one_shard_))) return true;
    }
    return false;
  }

  bool IsSameRefusal(const Outcome& outcome) const {
    return outcome.returned(call_.status) &&
           WithoutNumbers(outcome.trace.message) == WithoutNumbers(reference_.trace.message);
  }

  // Grows the first valid one of the anchor's `depth` likeliest tilings.
  void GrowAround(Anchor anchor, size_t depth, size_t max_tries) {
    const auto covers = [&](const Tiling& tiling) { return tiling[anchor.operand] == anchor.axis; };
    if (std::any_of(grown_.begin(), grown_.end(), covers)) return;
    const std::vector<Tiling> tilings = TilingsAround(call_, anchor);
    for (size_t i = 0; i < std::min(tilings.size(), depth); ++i) {
      if (found_fault_ || tries_ >= max_tries || search_seconds_ > kSearchSeconds) return;
      if (!seen_.insert(tilings[i]).second || !IsValid(tilings[i])) continue;
      const Tiling tiling = WithoutShortLists(tilings[i]);
      if (std::count(grown_.begin(), grown_.end(), tiling) > 0) return;
      ++tries_;
      is_growing_likeliest_ = i == 0;
      if (!Grow(tiling)) continue;
      grown_.push_back(tiling);
      return;
    }
  }

  // Whether each copy has its own part of all that is written.
  bool TilesAllWrites(const Tiling& tiling) const {
    for (int i = 0; i < call_.size(); ++i) {
      if (call_.operands[i].may_be_written && !call_.operands[i].is_empty() && tiling[i] == kUntiled) return false;
    }
    return true;
  }

  template <typename Predicate>
  bool TilesAnInput(const Tiling& tiling, const Predicate& holds) const {
    for (int i = 0; i < call_.input_count(); ++i) {
      if (tiling[i] != kUntiled && holds(call_.operands[i])) return true;
    }
    return false;
  }

  // Whether 2 and 3 copies give the expected result, stay inside their tensors, and agree with inference.
  bool IsValid(const Tiling& tiling) {
    const auto is_data = [](const Operand& tensor) { return !tensor.is_short_list(); };
    if (!is_refused_ && !TilesAllWrites(tiling) && (sets_shapes_ || !TilesAnInput(tiling, is_data))) return false;
    for (const int64_t copies : {2, 3}) {
      const Call tiled = Tile(call_, tiling, copies);
      const Outcome outcome = Replay(tiled, one_shard_);
      search_seconds_ += outcome.seconds;
      if (!IsAsExpected(tiling, copies, outcome) || (is_refused_ && !IsSameRefusal(outcome))) return false;
      if (Replay(tiled, one_shard_.With(Placement::kExactEnd)).FindBadAccess()) return false;
      if (inference_agrees_ && !InferenceConfirms(tiled)) return false;
    }
    return true;
  }

  // Leaves short lists untiled where the call allows it: a list of axes may bear a few repeats, but not thousands.
  Tiling WithoutShortLists(Tiling tiling) {
    for (int i = call_.input_count() - 1; i >= 0 && !is_refused_; --i) {
      const Operand& list = call_.operands[i];
      const auto is_alike = [&](const Operand& tensor) { return &tensor != &list && tensor.spec == list.spec; };
      const bool is_data =
          call_.MayBeWritten(list.buffer) || (list.spec == call_.operands[0].spec && TilesAnInput(tiling, is_alike));
      if (tiling[i] == kUntiled || !list.is_short_list() || is_data) continue;
      Tiling fewer = tiling;
      fewer[i] = kUntiled;
      if (TilesAnInput(fewer, [](const Operand&) { return true; }) && IsValid(fewer)) tiling = fewer;
    }
    return tiling;
  }

  // Where a successful call's result is not the test's, repeated.
  std::optional<Finding> DeviationFromCopies(const Tiling& tiling, int64_t copies, const Outcome& outcome) const {
    if (outcome.trace.status != 0) return Finding{"", Text("returns ", StatusText(outcome.trace), ", but OK")};
    const Call wanted = Tile(results_, tiling, copies);
    for (int i = 0; i < wanted.size(); ++i) {
      const Operand& tensor = wanted.operands[i];
      if (!tensor.may_be_written || wanted.BytesOf(i) == 0) continue;
      if (tensor.is_output && outcome.specs[i - wanted.input_count()].dims != tensor.spec.dims) {
        const std::string got = List(outcome.specs[i - wanted.input_count()].dims);
        return Finding{"", Text(wanted.Label(i), " has the shape ", got, ", but its copies' shape"), i};
      }
      const std::string_view got = outcome.BytesOf(wanted, i);
      std::string bytes(wanted.buffers[tensor.buffer].size(), '\0');
      wanted.buffers[tensor.buffer].CopyTo(bytes.data());
      bytes.resize(got.size());
      if (const auto at = FirstDifference(tensor.spec.dtype, bytes, got, kOtherPathSlack)) {
        return Finding{"", DifferenceText(wanted, i, *at, &got[*at], &bytes[*at]), i};
      }
    }
    return std::nullopt;
  }

  bool IsAsExpected(const Tiling& tiling, int64_t copies, const Outcome& outcome) const {
    if (!outcome.is_clean()) return false;
    return is_refused_ ? outcome.trace.status != 0 : !DeviationFromCopies(tiling, copies, outcome);
  }

  // Checks ever more copies, in odd numbers so that shards are left a remainder. False if the result stops being the
  // expected one.
  bool Grow(const Tiling& tiling) {
    int64_t good = 1;
    int good_events = INT32_MAX;
    int sites_split = reference_.trace.sites_split;
    for (int64_t copies = 3;;) {
      Call tiled = Tile(call_, tiling, copies);
      const Outcome outcome = Replay(tiled, one_shard_);
      if (!IsAsExpected(tiling, copies, outcome)) {
        if (outcome.trace.parallel_events() > good_events)
          found_fault_ = CheckThreshold(tiling, good, copies, good_events);
        if (!found_fault_ && !is_refused_) found_fault_ = ReportCrashOfLargeCall(tiling, tiled, outcome);
        was_split_ = was_split_ || (found_fault_ && outcome.trace.sites_split > 0);
        return false;
      }
      const bool is_split = outcome.trace.sites_split > 0;
      const int64_t max =
          CopiesFor(call_, tiling, is_split || !LinksParallelFor() ? kMaxElementsOnceSplit : kMaxElements);
      const bool is_slow = outcome.seconds > (is_split ? kSlowSeconds / 8 : kSlowSeconds);
      const bool is_last = copies >= max || is_slow || (is_split && checked_largest_);
      was_split_ = was_split_ || is_split;
      // Many kernels use only a few CPUs up to a second threshold, so the largest call is checked too.
      if (outcome.trace.sites_split > sites_split) {
        found_fault_ = !CheckSplitCall(tiling, tiled, outcome);
      } else if (is_last && outcome.trace.asked_cpus && !std::exchange(checked_largest_, true)) {
        found_fault_ = !CheckShards(tiled, outcome, AllowancesOf(tiling));
      }
      if (is_last || found_fault_) return true;
      sites_split = std::max(sites_split, outcome.trace.sites_split);
      // The work may grow as the square of the size.
      const bool is_heavy = outcome.seconds > kSlowSeconds / 32 && copies * 8 < max;
      good = std::exchange(copies, std::min(is_heavy ? copies * 2 + 1 : copies * 8 - 1, max));
      good_events = outcome.trace.parallel_events();
    }
  }

  Allowances AllowancesOf(const Tiling& tiling) const {
    Allowances allowed;
    allowed.long_sums = !TilesAllWrites(tiling);
    allowed.shared_cells = allowed.long_sums && TilesAnInput(tiling, std::mem_fn(&Operand::is_integer));
    return allowed;
  }

  // A tiled call's outputs are due in full, as if inference had given them.
  static Inference DueOutputs(const Call& tiled) {
    Inference due;
    for (int i = tiled.input_count(); i < tiled.size(); ++i) due.outputs.push_back(tiled.operands[i].spec);
    return due;
  }

  bool CheckSplitCall(const Tiling& tiling, Call& tiled, const Outcome& outcome) const {
    if (!CheckShards(tiled, outcome, AllowancesOf(tiling))) return false;
    if (is_refused_) return true;
    const Setup split = one_shard_.With(Shards::kInOrder);
    if (!CheckAccesses(tiled, split)) return false;
    if (one_shard_.fill) CheckFills(tiled, split, DueOutputs(tiled));
    return true;
  }

  // The result is as expected at `good` copies but not at `bad`, where the kernel takes a new parallel path. Size alone
  // can do that, as when a bad index becomes valid or a sum overflows. So the path is blamed only if the result goes
  // wrong at the very size at which the path begins. Returns whether a finding was reported.
  bool CheckThreshold(const Tiling& tiling, int64_t good, int64_t bad, int good_events) const {
    const Setup until_new_event = one_shard_.Changed(&Setup::max_parallel_events, good_events);
    while (bad - good > 1) {
      const int64_t middle = (good + bad) / 2;
      (Replay(Tile(call_, tiling, middle), until_new_event).trace.parallel_events() > good_events ? bad : good) =
          middle;
    }
    const Outcome before = Replay(Tile(call_, tiling, good), one_shard_);
    if (!IsAsExpected(tiling, good, before)) return false;
    // The first size past the threshold may happen to divide evenly.
    for (int64_t copies = bad; copies <= bad + (is_refused_ ? 0 : 2); ++copies) {
      const Call tiled = Tile(call_, tiling, copies);
      const Outcome after = Replay(tiled, one_shard_);
      if (IsAsExpected(tiling, copies, after)) continue;
      if (after.trace.signal == SIGALRM && !before.is_far_from_limit()) return false;
      if (!is_refused_) return ReportNewPath(tiling, copies, tiled, after);
      const bool is_first_call = after.trace.sites_called > before.trace.sites_called;
      return is_first_call && !MayMakeIndexValid(tiling, copies) && ReportDroppedError(tiled, after, before);
    }
    return false;
  }

  // Whether the last of the copies takes a dim, or a count of elements, past some integer of the inputs.
  bool MayMakeIndexValid(const Tiling& tiling, int64_t copies) const {
    const auto is_passed = [&](long double index) {
      for (int i = 0; i < call_.size(); ++i) {
        if (tiling[i] == kUntiled) continue;
        for (const int64_t size : {call_.operands[i].spec.dims[tiling[i]], call_.operands[i].spec.elements()}) {
          if (index >= size * (copies - 1) && index <= size * copies) return true;
        }
      }
      return false;
    };
    for (int i = 0; i < call_.input_count(); ++i) {
      const Operand& tensor = call_.operands[i];
      for (int64_t at = 0; tensor.is_integer() && at < call_.BytesOf(i); at += tensor.spec.width()) {
        if (is_passed(std::abs(ValueOf(tensor.spec.dtype, &call_.buffers[tensor.buffer].bytes[at])))) return true;
      }
    }
    return false;
  }

  bool ReportDroppedError(const Call& tiled, const Outcome& after, const Outcome& before) const {
    // A check of sizes may have stopped refusing, in which case the fault is the access and not a lost status.
    const Outcome at_guard = Replay(tiled, one_shard_.With(Placement::kExactEnd));
    if (at_guard.FindBadAccess() || !after.is_clean()) {
      const bool is_well_formed = is_growing_likeliest_ || InferenceConfirms(tiled);
      return is_well_formed && ReportCrashOrBadAccess(tiled, at_guard.FindBadAccess() ? at_guard : after);
    }
    const std::string text = Text("accepts bad input once it calls ParallelFor: returns OK, but ",
                                  StatusText(before.trace), " with one copy fewer");
    Report(tiled, after, {"dropped-error", text, -1, after.trace.split_frames});
    return true;
  }

  bool ReportNewPath(const Tiling& tiling, int64_t copies, const Call& tiled, const Outcome& outcome) const {
    if (outcome.ran_out_of_memory() || (inference_agrees_ && !InferenceConfirms(tiled))) return false;
    const Severity severity = TilesAllWrites(tiling) ? Severity::kFault : Severity::kNote;
    if (ReportCrashOrBadAccess(tiled, outcome, severity)) return true;
    const bool can_fill = TilesAllWrites(tiling) && one_shard_.fill && outcome.returned(0);
    if (can_fill && CheckFills(tiled, one_shard_, DueOutputs(tiled)) != Coverage::kFull) return true;
    const std::optional<Finding> deviation = DeviationFromCopies(tiling, copies, outcome);
    if (!deviation) return false;
    const std::string text = Text("the parallel path gives another result: ", deviation->text, " at smaller sizes");
    Report(tiled, outcome, {"shards-differ", text, deviation->operand, outcome.trace.split_frames, severity});
    return true;
  }

  // The crash is only a note if a list of sizes or bounds may have stopped fitting the call as it grew.
  bool ReportCrashOfLargeCall(const Tiling& tiling, const Call& tiled, const Outcome& outcome) const {
    if (outcome.trace.signal == SIGALRM) return false;
    const auto is_list = std::mem_fn(&Operand::is_short_list);
    const bool is_valid = inference_agrees_ ? InferenceConfirms(tiled) : !tiled.AnyInput(is_list);
    if (inference_agrees_ && !is_valid) return false;
    return ReportCrashOrBadAccess(tiled, outcome,
                                  is_valid && TilesAllWrites(tiling) ? Severity::kFault : Severity::kNote);
  }

  const Call call_;
  Call results_;  // `call_`, with its buffers as the kernel left them
  const Outcome& reference_;
  const Setup one_shard_;
  const bool is_refused_;
  const bool inference_agrees_;
  bool sets_shapes_ = false;

  std::set<Tiling> seen_;
  std::vector<Tiling> grown_;  // the tilings that gave the expected result at every size
  size_t tries_ = 0;
  double search_seconds_ = 0;
  bool is_growing_likeliest_ = false;  // the tiling that is growing is its anchor's likeliest
  bool checked_largest_ = false;
  bool was_split_ = false;
  bool found_fault_ = false;  // no further tiling is tried after that
};

}  // namespace

bool CheckTiled(const Call& call, const Outcome& reference) {
  const auto is_large = [](const Operand& tensor) { return tensor.spec.elements() * 3 > kMaxElementsOnceSplit; };
  if (reference.trace.sites_split > 0 && call.AnyOperand(is_large)) return true;
  return Growth(call, reference).Run();
}

}  // namespace aicpu_check
