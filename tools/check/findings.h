// Tells the driver what the replays of one call found.
#pragma once

#include <string>

#include "replay.h"

namespace aicpu_check {

enum class Severity { kFault, kNote };

struct Finding {
  const char* kind;
  std::string text;
  int operand = -1;
  Frames frames = {};
  Severity severity = Severity::kFault;
};

// Only the first of a kind is reported for each operand.
void Report(const Call& call, const Outcome& outcome, const Finding& finding);
// Reports a bad access, a crash, a hang or a sanitizer's error. False if the replay had none.
bool ReportMishap(const Call& call, const Outcome& outcome, Severity severity = Severity::kFault);
void ReportUnchecked(const std::string& what, const std::string& why);

// From now on nothing is reported but the finding with this key. It is printed for people, its replay is run again in
// this process, and the process exits with 1.
void RepeatFinding(const std::string& key);

// Such as "output 0 (y) at [2, 1]".
std::string PlaceText(const Call& call, int operand, int64_t offset);
// "... is A, but B": `offset` is where the operand's bytes differ.
std::string DifferenceText(const Call& call, int operand, int64_t offset, const char* got, const char* wanted);
std::string StatusText(const Trace& trace);
std::string FramesJson(const Frames& frames);

}  // namespace aicpu_check
