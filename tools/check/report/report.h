// Tells the driver what the replays of one call found.
#pragma once

#include <string>

#include "replay/replay.h"
#include "text.h"

namespace aicpu_check {

enum class Severity { kFault, kNote };

struct Finding {
  const char* kind;
  std::string text;
  int operand = -1;  // the one that the finding is about, if any
  Frames frames = {};
  Severity severity = Severity::kFault;
};

// For each operand of a test's call or of a variant, only the first finding of each kind is reported.
void Report(const Call& call, const Outcome& outcome, const Finding& finding);
// Reports a bad access, a crash, a hang or a sanitizer's error. False if the replay had none.
bool ReportCrashOrBadAccess(const Call& call, const Outcome& outcome, Severity severity = Severity::kFault);
void ReportUnchecked(const std::string& what, const std::string& why);
// Emits an event, unless a finding is being repeated.
void ReportEvent(const char* event, const Json::Fields& fields);

// Hands a call and its results to the driver, for the golden. The tensors' bytes go into a new file, whose name begins
// with the prefix. With no prefix set, it does nothing.
void ExportValues(const Call& call, const Outcome& outcome);
void ExportValuesTo(const std::string& prefix);

// From now on nothing is reported but the finding with this key. It is printed for people, its replay is run again in
// this process, and the process exits with 1.
void RepeatFinding(const std::string& key);

// Such as "output 0 (y) at [2, 1]".
std::string PlaceText(const Call& call, int operand, int64_t offset);
// Such as "output 0 (y) at [2, 1] is 3, but 4". `got` and `wanted` point at the two elements.
std::string DifferenceText(const Call& call, int operand, int64_t offset, const char* got, const char* wanted);
std::string StatusText(const Trace& trace);
Json ToJson(const Frames& frames);

}  // namespace aicpu_check
