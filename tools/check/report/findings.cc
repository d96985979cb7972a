#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <iostream>
#include <set>

#include "report/report.h"
#include "values.h"

namespace aicpu_check {
namespace {

std::string key_to_repeat;

std::string ReplayText(const Call& call, const Setup& setup) {
  if (setup.infer) return "inference";
  constexpr const char* kShards[] = {"in one shard", "shards in order", "shards reversed",
                                     "the finest shards, reversed", "shards on threads"};
  constexpr const char* kPlacements[] = {"", "", ", a guard page right after each tensor",
                                         ", a guard page before each tensor"};
  return Text(call.changes, call.changes.empty() ? "" : "; ", "GetCPUNum ", setup.cpus, ", ",
              kShards[static_cast<int>(setup.shards)], kPlacements[static_cast<int>(setup.placement)],
              setup.fill ? Text(", outputs filled with 0x", std::hex, *setup.fill & 0xFF) : "");
}

// The largest tensor in the buffer.
int OperandOf(const Call& call, int buffer) {
  int best = -1;
  for (int i = 0; i < call.size(); ++i) {
    if (call.operands[i].buffer == buffer && (best < 0 || call.BytesOf(i) > call.BytesOf(best))) best = i;
  }
  return best;
}

Finding DescribeAccess(const Call& call, const Trace& trace, Location location) {
  const int operand = OperandOf(call, location.buffer);
  if (location.IsInside(call)) {
    return {"input-written", Text("writes to ", PlaceText(call, operand, location.offset)), operand};
  }
  const Spec& spec = call.operands[operand].final_spec;
  const int64_t element = (location.offset - (location.offset < 0 ? spec.width() - 1 : 0)) / spec.width();
  return {"out-of-bounds",
          Text(trace.wrote || trace.signal == 0 ? "writes " : "reads ",
               location.offset < 0 ? "before " : "past the end of ", call.Label(operand), ": element ", element, " of ",
               NameOf(spec.dtype), " ", List(spec.dims)),
          operand};
}

Finding DescribeEnd(const Outcome& outcome) {
  const int status = outcome.wait_status;
  const int signal = outcome.trace.signal != 0 ? outcome.trace.signal : WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (outcome.log.find("Sanitizer: ") != std::string::npos) return {"sanitizer", "a sanitizer reports an error"};
  if (signal == SIGALRM) return {"hang", Text("does not return within ", time_limit, " s")};
  if (signal != 0) return {"crash", Text("crashes: ", strsignal(signal))};
  return {"crash", Text("exits the process with ", WEXITSTATUS(status))};
}

}  // namespace

void Report(const Call& call, const Outcome& outcome, const Finding& finding) {
  static std::set<std::string> reported;
  const bool is_fault = finding.severity == Severity::kFault;
  std::string key = Text(finding.kind, finding.operand < 0 ? "" : Text(".", finding.operand), is_fault ? "" : ".note");
  if (call.is_variant) key += Text(".", std::hex, std::hash<std::string>()(call.changes) & 0xFFFFFF);
  const std::string replay = ReplayText(call, outcome.setup);
  if (key == key_to_repeat) {
    std::cout << call.op << ": " << finding.text << "\nreplay: " << replay << std::endl;
    ReplayHere(call, outcome.setup);
    std::exit(1);
  }
  if (!key_to_repeat.empty() || !reported.insert(key).second) return;
  Emit(is_fault ? "fault" : "note", {{"kind", finding.kind},
                                     {"key", key},
                                     {"text", finding.text},
                                     {"tensor", finding.operand < 0 ? "" : call.Label(finding.operand)},
                                     {"replay", replay},
                                     {"frames", ToJson(finding.frames)},
                                     {"log", outcome.log}});
}

bool ReportCrashOrBadAccess(const Call& call, const Outcome& outcome, Severity severity) {
  const std::optional<Location> location = outcome.FindBadAccess();
  if (!location && outcome.trace.finished) return false;
  Finding finding = location ? DescribeAccess(call, outcome.trace, *location) : DescribeEnd(outcome);
  finding.frames = outcome.trace.frames;
  // SIGKILL comes from outside, as when the machine is out of memory.
  const bool was_killed = WIFSIGNALED(outcome.wait_status) && WTERMSIG(outcome.wait_status) == SIGKILL;
  finding.severity =
      was_killed || (location && !call.buffers[location->buffer].size_is_known) ? Severity::kNote : severity;
  Report(call, outcome, finding);
  return true;
}

void ReportUnchecked(const std::string& what, const std::string& why) {
  ReportEvent("unchecked", {{"what", what}, {"why", why}});
}

void ReportEvent(const char* event, const Json::Fields& fields) {
  if (key_to_repeat.empty()) Emit(event, fields);
}

void RepeatFinding(const std::string& key) { key_to_repeat = key; }

std::string PlaceText(const Call& call, int operand, int64_t offset) {
  const Spec& spec = call.operands[operand].final_spec;
  int64_t rest = offset / spec.width();
  if (rest >= spec.elements()) return Text(call.Label(operand), " at byte ", offset);
  Dims position(spec.dims.size());
  for (size_t axis = position.size(); axis-- > 0; rest /= spec.dims[axis]) position[axis] = rest % spec.dims[axis];
  return Text(call.Label(operand), " at ", List(position));
}

std::string DifferenceText(const Call& call, int operand, int64_t offset, const char* got, const char* wanted) {
  const aicpu::DataType dtype = call.operands[operand].final_spec.dtype;
  return Text(PlaceText(call, operand, offset), " is ", ValueText(dtype, got), ", but ", ValueText(dtype, wanted));
}

std::string StatusText(const Trace& trace) {
  return trace.status == 0 ? "OK" : Text("status ", trace.status, " (", trace.message, ")");
}

Json ToJson(const Frames& frames) {
  return std::vector<uintptr_t>(frames.begin(), std::find(frames.begin(), frames.end(), 0));
}

}  // namespace aicpu_check
