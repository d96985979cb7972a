#include "growth.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <set>

#include "accesses.h"
#include "fills.h"
#include "findings.h"
#include "inference.h"
#include "scheduler.h"
#include "shards.h"
#include "text.h"
#include "tiling.h"
#include "values.h"

namespace aicpu_check {
namespace {

constexpr int64_t kMostElements = 4 << 20;  // kernels' thresholds reach half of this
constexpr int64_t kElementsOnceSplit = 600'000;
constexpr double kSlowSeconds = 0.5;   // a call that takes this long grows no further
constexpr double kSearchSeconds = 2;   // for trying tilings
constexpr double kOtherPathSlack = 8;  // a larger call may round in another way

std::string WithoutNumbers(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(), [](char it) { return it >= '0' && it <= '9'; }), text.end());
  return text;
}

// A tiled call declares the shapes that the kernel set.
Call WithFinalShapes(Call call) {
  for (Operand& it : call.operands) {
    if (call.status != 0 || it.spec == it.final_spec) continue;
    it.spec = it.final_spec;
    it.data_size = std::max<int64_t>(it.spec.bytes(), 0);
  }
  return call;
}

class Growth {
 public:
  Growth(const Call& call, const Outcome& reference)
      : call_(WithFinalShapes(call)),
        results_(call_),
        reference_(reference),
        probe_(reference.setup.With(Shards::kWhole).WithCpus(8)),
        is_refused_(call.status != 0),
        is_inferred_(InferenceConfirms(call_)) {
    for (int i = 0; i < call.size(); ++i) {
      const Operand& it = call.operands[i];
      sets_shapes_ = sets_shapes_ || !(it.spec == it.final_spec);
      if (!it.written || it.buffer < 0) continue;
      Buffer& buffer = results_.buffers[it.buffer];
      buffer.bytes.assign(reference.arena.addresses()[it.buffer], buffer.size());
    }
  }

  bool Run() {
    const bool is_promising = LinksParallelFor() && (!is_refused_ || RefusalRestsOnValues());
    const size_t most = !is_promising ? 1 : is_refused_ ? 8 : 3;
    // A kernel that refuses a call may not get as far as to see a bad tiling, so the likeliest ones all go first.
    for (const size_t depth : {is_refused_ ? 1 : SIZE_MAX, SIZE_MAX}) {
      for (const Anchor anchor : AnchorsOf(call_)) GrowAround(anchor, depth, split_ && !is_refused_ ? 2 : most);
    }
    if (!split_ && !done_ && !is_refused_ && reference_.trace.sites_split == 0) {
      ReportUnchecked("the parallel path", !LinksParallelFor() ? "the kernel never calls ParallelFor"
                                           : tries_ == 0       ? "no tiling of the call gives its output, repeated"
                                                               : "no tiling within the limits makes ParallelFor split");
    }
    return split_;
  }

 private:
  // One of zeros and ones mends most bad values.
  bool RefusalRestsOnValues() const {
    for (const char byte : {'\0', '\1'}) {
      Call other = call_;
      for (Buffer& buffer : other.buffers) buffer.bytes.assign(buffer.bytes.size(), byte);
      if (!IsSameRefusal(Replay(other, probe_))) return true;
    }
    return false;
  }

  bool IsSameRefusal(const Outcome& outcome) const {
    return outcome.returned(call_.status) &&
           WithoutNumbers(outcome.trace.message) == WithoutNumbers(reference_.trace.message);
  }

  void GrowAround(Anchor anchor, size_t depth, size_t most_tries) {
    const auto covers = [&](const Tiling& tiling) { return tiling[anchor.operand] == anchor.axis; };
    if (std::any_of(grown_.begin(), grown_.end(), covers)) return;
    const std::vector<Tiling> tilings = TilingsAround(call_, anchor);
    for (size_t i = 0; i < std::min(tilings.size(), depth); ++i) {
      if (done_ || tries_ >= most_tries || search_seconds_ > kSearchSeconds) return;
      if (!seen_.insert(tilings[i]).second || !IsValid(tilings[i])) continue;
      const Tiling tiling = WithoutLists(tilings[i]);
      if (std::count(grown_.begin(), grown_.end(), tiling) > 0) return;
      ++tries_;
      is_likeliest_ = i == 0;
      if (!Grow(tiling)) continue;
      grown_.push_back(tiling);
      return;
    }
  }

  // Whether each copy has its own part of all that is written.
  bool IsFull(const Tiling& tiling) const {
    for (int i = 0; i < call_.size(); ++i) {
      if (call_.operands[i].written && !call_.operands[i].is_empty() && tiling[i] == kUntiled) return false;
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

  bool IsValid(const Tiling& tiling) {
    const auto is_data = [](const Operand& it) { return !it.is_short_list(); };
    if (!is_refused_ && !IsFull(tiling) && (sets_shapes_ || !TilesAnInput(tiling, is_data))) return false;
    for (const int64_t copies : {2, 3}) {
      const Call tiled = Tile(call_, tiling, copies);
      const Outcome outcome = Replay(tiled, probe_);
      search_seconds_ += outcome.seconds;
      if (!Holds(tiling, copies, outcome) || (is_refused_ && !IsSameRefusal(outcome))) return false;
      if (Replay(tiled, probe_.With(Placement::kExactEnd)).FindBadAccess()) return false;
      if (is_inferred_ && !InferenceConfirms(tiled)) return false;
    }
    return true;
  }

  // A list of axes may bear a few repeats, but not thousands.
  Tiling WithoutLists(Tiling tiling) {
    for (int i = call_.input_count() - 1; i >= 0 && !is_refused_; --i) {
      const Operand& list = call_.operands[i];
      const auto is_its_like = [&](const Operand& it) { return &it != &list && it.spec == list.spec; };
      const bool is_data =
          call_.IsWritten(list.buffer) || (list.spec == call_.operands[0].spec && TilesAnInput(tiling, is_its_like));
      if (tiling[i] == kUntiled || !list.is_short_list() || is_data) continue;
      Tiling fewer = tiling;
      fewer[i] = kUntiled;
      if (TilesAnInput(fewer, [](const Operand&) { return true; }) && IsValid(fewer)) tiling = fewer;
    }
    return tiling;
  }

  // Where a successful call's result is not the test's, repeated.
  std::optional<Finding> Deviation(const Tiling& tiling, int64_t copies, const Outcome& outcome) const {
    if (outcome.trace.status != 0) return Finding{"", Text("returns ", StatusText(outcome.trace), ", but OK")};
    const Call wanted = Tile(results_, tiling, copies);
    for (int i = 0; i < wanted.size(); ++i) {
      const Operand& it = wanted.operands[i];
      if (!it.written || wanted.BytesOf(i) == 0) continue;
      if (it.is_output && outcome.specs[i - wanted.input_count()].dims != it.spec.dims) {
        const std::string got = List(outcome.specs[i - wanted.input_count()].dims);
        return Finding{"", Text(wanted.Label(i), " has the shape ", got, ", but its copies' shape"), i};
      }
      const std::string_view got = outcome.BytesOf(wanted, i);
      std::string bytes(wanted.buffers[it.buffer].size(), '\0');
      wanted.buffers[it.buffer].CopyTo(bytes.data());
      bytes.resize(got.size());
      if (const auto at = FirstDifference(it.spec.dtype, bytes, got, kOtherPathSlack)) {
        return Finding{"", DifferenceText(wanted, i, *at, &got[*at], &bytes[*at]), i};
      }
    }
    return std::nullopt;
  }

  bool Holds(const Tiling& tiling, int64_t copies, const Outcome& outcome) const {
    if (!outcome.is_clean()) return false;
    return is_refused_ ? outcome.trace.status != 0 : !Deviation(tiling, copies, outcome);
  }

  // False if the tiling stops holding. Odd numbers of copies leave shards a remainder.
  bool Grow(const Tiling& tiling) {
    int64_t good = 1;
    int good_paths = INT32_MAX;
    int sites_split = reference_.trace.sites_split;
    for (int64_t copies = 3;;) {
      Call tiled = Tile(call_, tiling, copies);
      const Outcome outcome = Replay(tiled, probe_);
      if (!Holds(tiling, copies, outcome)) {
        if (outcome.trace.paths() > good_paths) done_ = CheckThreshold(tiling, good, copies, good_paths);
        if (!done_ && !is_refused_) done_ = CheckLargeMishap(tiling, tiled, outcome);
        split_ = split_ || (done_ && outcome.trace.sites_split > 0);
        return false;
      }
      const bool is_split = outcome.trace.sites_split > 0;
      const int64_t most =
          CopiesFor(call_, tiling, is_split || !LinksParallelFor() ? kElementsOnceSplit : kMostElements);
      const bool is_slow = outcome.seconds > (is_split ? kSlowSeconds / 8 : kSlowSeconds);
      const bool is_last = copies >= most || is_slow || (is_split && checked_largest_);
      split_ = split_ || is_split;
      // Many kernels use only a few CPUs up to a second threshold, so the largest call is checked too.
      if (outcome.trace.sites_split > sites_split) {
        done_ = !CheckPath(tiling, tiled, outcome);
      } else if (is_last && outcome.trace.asked_cpus && !std::exchange(checked_largest_, true)) {
        done_ = !CheckShards(tiled, outcome, AllowancesOf(tiling));
      }
      if (is_last || done_) return true;
      sites_split = std::max(sites_split, outcome.trace.sites_split);
      // The work may grow as the square of the size.
      const bool is_heavy = outcome.seconds > kSlowSeconds / 32 && copies * 8 < most;
      good = std::exchange(copies, std::min(is_heavy ? copies * 2 + 1 : copies * 8 - 1, most));
      good_paths = outcome.trace.paths();
    }
  }

  Allowances AllowancesOf(const Tiling& tiling) const {
    const bool tiles_integers = TilesAnInput(tiling, [](const Operand& it) { return it.is_integer(); });
    return {/*any_values=*/false, /*shared_cells=*/!IsFull(tiling) && tiles_integers, /*long_sums=*/!IsFull(tiling)};
  }

  std::vector<Spec> OutputSpecs(const Call& tiled) const {
    std::vector<Spec> specs;
    for (int i = tiled.input_count(); i < tiled.size(); ++i) specs.push_back(tiled.operands[i].spec);
    return specs;
  }

  bool CheckPath(const Tiling& tiling, Call& tiled, const Outcome& outcome) const {
    if (!CheckShards(tiled, outcome, AllowancesOf(tiling))) return false;
    if (is_refused_) return true;
    const Setup split = probe_.With(Shards::kInOrder);
    if (!CheckAccesses(tiled, split)) return false;
    if (probe_.fill) CheckFills(tiled, split, OutputSpecs(tiled));
    return true;
  }

  // The tiling holds at `good` copies and not at `bad`, which takes a new path. That is the path's fault only if it
  // holds right up to the path's threshold: a bad index becomes valid at some size, and a sum overflows.
  bool CheckThreshold(const Tiling& tiling, int64_t good, int64_t bad, int good_paths) const {
    const Setup scout = probe_.Changed(&Setup::most_paths, good_paths);
    while (bad - good > 1) {
      const int64_t middle = (good + bad) / 2;
      (Replay(Tile(call_, tiling, middle), scout).trace.paths() > good_paths ? bad : good) = middle;
    }
    const Outcome before = Replay(Tile(call_, tiling, good), probe_);
    if (!Holds(tiling, good, before)) return false;
    // The first size past the threshold may happen to divide evenly.
    for (int64_t copies = bad; copies <= bad + (is_refused_ ? 0 : 2); ++copies) {
      const Call tiled = Tile(call_, tiling, copies);
      const Outcome after = Replay(tiled, probe_);
      if (Holds(tiling, copies, after)) continue;
      if (after.trace.signal == SIGALRM && !before.is_far_from_limit()) return false;
      if (!is_refused_) return ReportNewPath(tiling, copies, tiled, after);
      const bool is_first_call = after.trace.sites_called > before.trace.sites_called;
      return is_first_call && !MayMendIndex(tiling, copies) && ReportDroppedError(tiled, after, before);
    }
    return false;
  }

  // Whether the last of the copies takes a dim, or a count of elements, past some integer of the inputs.
  bool MayMendIndex(const Tiling& tiling, int64_t copies) const {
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
      const Operand& it = call_.operands[i];
      for (int64_t at = 0; it.is_integer() && at < call_.BytesOf(i); at += it.spec.width()) {
        if (is_passed(std::abs(ValueOf(it.spec.dtype, &call_.buffers[it.buffer].bytes[at])))) return true;
      }
    }
    return false;
  }

  bool ReportDroppedError(const Call& tiled, const Outcome& after, const Outcome& before) const {
    const Outcome roomy = Replay(tiled, probe_.With(Placement::kRoomy));
    if (!roomy.returned(0)) return (is_likeliest_ || InferenceConfirms(tiled)) && ReportMishap(tiled, after);
    const std::string text = Text("accepts bad input once it calls ParallelFor: returns OK, but ",
                                  StatusText(before.trace), " with one copy fewer");
    Report(tiled, roomy, {"dropped-error", text, -1, roomy.trace.split_frames});
    return true;
  }

  bool ReportNewPath(const Tiling& tiling, int64_t copies, const Call& tiled, const Outcome& outcome) const {
    if (outcome.ran_out_of_memory() || (is_inferred_ && !InferenceConfirms(tiled))) return false;
    const Severity severity = IsFull(tiling) ? Severity::kFault : Severity::kNote;
    if (ReportMishap(tiled, outcome, severity)) return true;
    const bool can_fill = IsFull(tiling) && probe_.fill && outcome.returned(0);
    if (can_fill && CheckFills(tiled, probe_, OutputSpecs(tiled)) != Coverage::kFull) return true;
    const std::optional<Finding> deviation = Deviation(tiling, copies, outcome);
    if (!deviation) return false;
    const std::string text = Text("the parallel path gives another result: ", deviation->text, " at smaller sizes");
    Report(tiled, outcome, {"shards-differ", text, deviation->operand, outcome.trace.split_frames, severity});
    return true;
  }

  // A list of sizes or bounds may have stopped fitting the call as it grew.
  bool CheckLargeMishap(const Tiling& tiling, const Call& tiled, const Outcome& outcome) const {
    if (outcome.trace.signal == SIGALRM) return false;
    const auto is_list = [](const Operand& it) { return !it.is_output && it.is_short_list(); };
    const bool is_valid =
        is_inferred_ ? InferenceConfirms(tiled) : std::none_of(tiled.operands.begin(), tiled.operands.end(), is_list);
    if (is_inferred_ && !is_valid) return false;
    return ReportMishap(tiled, outcome, is_valid && IsFull(tiling) ? Severity::kFault : Severity::kNote);
  }

  const Call call_;
  Call results_;  // the same, with its buffers as the kernel left them
  const Outcome& reference_;
  const Setup probe_;
  const bool is_refused_;
  const bool is_inferred_;
  bool sets_shapes_ = false;

  std::set<Tiling> seen_;
  std::vector<Tiling> grown_;  // those that held to the end
  size_t tries_ = 0;
  double search_seconds_ = 0;
  bool is_likeliest_ = false;  // of the tiling that is growing
  bool checked_largest_ = false;
  bool split_ = false;
  bool done_ = false;  // a fault stands in the way of more
};

}  // namespace

bool CheckTiled(const Call& call, const Outcome& reference) {
  const auto is_large = [](const Operand& it) { return it.spec.elements() * 3 > kElementsOnceSplit; };
  if (reference.trace.sites_split > 0 && std::any_of(call.operands.begin(), call.operands.end(), is_large)) return true;
  return Growth(call, reference).Run();
}

}  // namespace aicpu_check
