#include <stdexcept>

#include "support.h"

namespace aicpu {
namespace {

using Logging = RuntimeTest;

void LogAtEachLevel() {
  WriteLog(LogLevel::kDebug, "d");
  WriteLog(LogLevel::kInfo, "i");
  WriteLog(LogLevel::kWarning, "w");
  WriteLog(LogLevel::kError, "%s");
  WriteLog(LogLevel::kOff, "never");
}

// Standard error, which is the only stream that the library may use.
std::string Printed(const std::function<void()>& action) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  action();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  return testing::internal::GetCapturedStderr();
}

TEST_F(Logging, NothingIsPrintedUnasked) {
  SetVariable("AICPU_NUM_THREADS", "many");
  const auto fail_in_many_ways = [] {
    LogAtEachLevel();
    RunOp("Missing", {}, {});
    for (const auto& call : kSampleCalls) call.is_right({kTiny, nullptr, -1000});
    GetNumThreads();
  };
  EXPECT_EQ(Printed(fail_in_many_ways), "");
  EXPECT_FALSE(IsLogEnabled(LogLevel::kError));
}

TEST_F(Logging, TheVariableSetsWhatIsPrinted) {
  const std::pair<const char*, const char*> cases[] = {
      {"debug", "aicpu debug: d\naicpu info: i\naicpu warning: w\naicpu error: %s\n"},
      {"info", "aicpu info: i\naicpu warning: w\naicpu error: %s\n"},
      {"warning", "aicpu warning: w\naicpu error: %s\n"},
      {"ERROR", "aicpu error: %s\n"},
      {"off", ""},
      {"", ""}};
  for (const auto& [level, expected] : cases) {
    SetVariable("AICPU_LOG_LEVEL", level);
    EXPECT_EQ(Printed(LogAtEachLevel), expected) << level;
  }
}

TEST_F(Logging, AnUnknownLevelIsNamed) {
  SetVariable("AICPU_LOG_LEVEL", "loud");
  EXPECT_PRED2(Contains, Printed(LogAtEachLevel), "AICPU_LOG_LEVEL=loud is not debug, info, warning, error or off");
}

TEST_F(Logging, ASinkOverridesTheVariableUntilItIsRemoved) {
  SetVariable("AICPU_LOG_LEVEL", "error");
  std::vector<LogLevel> levels;
  SetLogSink(LogLevel::kInfo, [&](LogLevel level, std::string_view) { levels.push_back(level); });
  EXPECT_EQ(Printed(LogAtEachLevel), "");
  SetLogSink(LogLevel::kDebug, nullptr);
  EXPECT_EQ(Printed(LogAtEachLevel), "aicpu error: %s\n");
  EXPECT_EQ(levels, (std::vector{LogLevel::kInfo, LogLevel::kWarning, LogLevel::kError}));
}

TEST_F(Logging, EveryReportedErrorIsLogged) {
  std::string log;
  SetLogSink(LogLevel::kError, [&](LogLevel, std::string_view message) { log.append(message).append(";"); });
  const std::string op = NewOp([](CpuKernelContext&) -> uint32_t {
    ReportError("first");
    throw std::runtime_error("second");
  });
  RunOp(op, {}, {});
  EXPECT_EQ(log, "first;" + op + ": second;");
}

TEST_F(Logging, ASinkThatThrowsChangesNoResult) {
  SetLogSink(LogLevel::kError, [](LogLevel, std::string_view) { throw std::runtime_error("disk full"); });
  EXPECT_EQ(RunOp(ops::kLinSpace, {}, {}), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_PRED2(Contains, LastErrorMessage(), "LinSpace: needs 3 inputs");
}

TEST_F(Logging, WhileSinksAreSwappedAMessageGoesOnlyWhereItsLevelIsWanted) {
  std::atomic<int> wanted{0};
  std::atomic<int> unwanted{0};
  const auto swap_while_logging = [&] {
    std::atomic<bool> done{false};
    std::thread writers[3];
    for (std::thread& writer : writers) {
      writer = std::thread([&] {
        while (!done) WriteLog(LogLevel::kInfo, "i");
      });
    }
    for (int round = 0; round < 20000 || wanted < 1000; ++round) {
      SetLogSink(LogLevel::kInfo, [&](LogLevel, std::string_view) { ++wanted; });
      SetLogSink(LogLevel::kError, [&](LogLevel, std::string_view) { ++unwanted; });
      SetLogSink(LogLevel::kInfo, [&](LogLevel, std::string_view) { ++wanted; });
      SetLogSink(LogLevel::kOff, nullptr);
    }
    done = true;
    for (std::thread& writer : writers) writer.join();
  };
  EXPECT_EQ(Printed(swap_while_logging).size(), 0U);
  EXPECT_EQ(unwanted, 0);
}

TEST_F(Logging, ALongLineIsAbridged) {
  SetVariable("AICPU_LOG_LEVEL", std::string(5000, 'x').c_str());
  EXPECT_LT(Printed([] { IsLogEnabled(LogLevel::kError); }).size(), 1000U);
  EXPECT_LT(Printed([] { WriteLog(LogLevel::kWarning, std::string(5000, 'x')); }).size(), 1000U);
}

TEST_F(Logging, ASinkMayCallWhatLogs) {
  SetVariable("OMP_NUM_THREADS", "auto");
  int messages = 0;
  SetLogSink(LogLevel::kWarning, [&](LogLevel, std::string_view) {
    ++messages;
    EXPECT_GE(GetNumThreads(), 1);
    EXPECT_EQ(RunOp("NoSuchOp", {}, {}), KERNEL_STATUS_INNER_ERROR);
  });
  EXPECT_GE(GetNumThreads(), 1);
  EXPECT_EQ(messages, 1);
  WriteLog(LogLevel::kWarning, "another");
  EXPECT_EQ(messages, 2);
}

TEST_F(Logging, ASinkMayRemoveItself) {
  std::string log;
  SetLogSink(LogLevel::kDebug, [&](LogLevel, std::string_view message) {
    SetLogSink(LogLevel::kOff, nullptr);
    log += message;
  });
  LogAtEachLevel();
  EXPECT_EQ(log, "d");
}

}  // namespace
}  // namespace aicpu
