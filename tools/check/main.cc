// This main runs in place of that of a folder's tests, and gives that program two more uses:
//   PROGRAM --record PREFIX [GoogleTest's options]   runs the tests, and saves each call
//   PROGRAM --replay FILE SECONDS [FINDING]          checks one call, or repeats one of its findings
#include <sys/resource.h>

#include <iostream>

#include "checks/checks.h"
#include "record/recorder.h"
#include "replay/signals.h"
#include "report/report.h"
#include "wrapped.h"

namespace aicpu_check {
namespace {

int Record(int argc, char** argv) {
  static Trace trace;
  TraceSignals(trace, [] { Emit("crash", {{"frames", ToJson(trace.frames)}}); });
  StartRecording(argv[2]);
  argv[2] = argv[0];
  return RealMain(argc - 2, argv + 2);
}

int Check(const std::string& file, const std::string& seconds, const std::string& finding) try {
  time_limit = std::stod(seconds);
  RepeatFinding(finding);
  if (finding.empty()) ExportValuesTo(file + ".values");
  const Call call = Call::Load(file);
  const ParallelReach reach = CheckCall(call);
  if (finding.empty()) {
    constexpr const char* kReaches[] = {"none", "serial", "tiled", "split"};
    Emit("end", {{"reach", kReaches[static_cast<int>(reach)]}, {"status", call.status}});
  } else {
    std::cout << call.op << ": the replays do not find " << finding << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << file << " could not be replayed: " << error.what() << '\n';
  return 2;
}

}  // namespace

int WrappedMain(int argc, char** argv) {
  const std::string use = argc > 2 ? argv[1] : "";
  if (use != "--record" && (use != "--replay" || argc < 4)) return RealMain(argc, argv);
  const rlimit no_core_files = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  return use == "--record" ? Record(argc, argv) : Check(argv[2], argv[3], argc > 4 ? argv[4] : "");
}

}  // namespace aicpu_check
