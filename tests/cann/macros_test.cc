// The log and check macros.
#include <atomic>
#include <cinttypes>
#include <thread>

#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "aicpu/threads.h"
#include "cust_cpu_utils.h"
#include "log.h"
#include "support.h"

namespace aicpu::test {
namespace {

using Entries = std::vector<std::pair<LogLevel, std::string>>;

class Macros : public testing::Test {
 protected:
  void SetUp() override { LogFrom(LogLevel::kOff); }
  void TearDown() override {
    SetLogSink(LogLevel::kOff, nullptr);
    SetNumThreads(0);
  }

  void LogFrom(LogLevel least) {
    SetLogSink(least, [this](LogLevel level, std::string_view text) { logged_.emplace_back(level, text); });
  }

  Entries logged_;
};

TEST_F(Macros, LogAtTheirLevels) {
  LogFrom(LogLevel::kDebug);
  KERNEL_LOG_DEBUG("debug");
  KERNEL_LOG_INFO("info %d", 1);
  KERNEL_LOG_EVENT("event");
  KERNEL_LOG_WARN("warn %s", "100%d");
  KERNEL_LOG_ERROR("error");
  EXPECT_EQ(logged_, (Entries{{LogLevel::kDebug, "debug"},
                              {LogLevel::kInfo, "info 1"},
                              {LogLevel::kInfo, "event"},
                              {LogLevel::kWarning, "warn 100%d"},
                              {LogLevel::kError, "error"}}));
}

TEST_F(Macros, OnlyAnErrorEvaluatesItsArgumentsWithLoggingOff) {
  int evaluations = 0;
  KERNEL_LOG_DEBUG("%d", ++evaluations);
  KERNEL_LOG_INFO("%d", ++evaluations);
  KERNEL_LOG_EVENT("%d", ++evaluations);
  KERNEL_LOG_WARN("%d", ++evaluations);
  KERNEL_LOG_ERROR("evaluated %d", ++evaluations);
  EXPECT_EQ(evaluations, 1);
  EXPECT_EQ(LastErrorMessage(), "evaluated 1");
  EXPECT_EQ(logged_, Entries());
}

template <typename Pointer>
auto CheckAll(bool condition, const Pointer& pointer, int ret) {
  // A lambda, so that the checks must agree on the type that they return.
  return [&] {
    KERNEL_CHECK_FALSE(condition, KERNEL_STATUS_PARAM_INVALID, "false")
    KERNEL_CHECK_FALSE(condition, KERNEL_STATUS_PARAM_INVALID, "false");
    KERNEL_CHECK_NULLPTR(pointer, KERNEL_STATUS_INNER_ERROR, "null %s", "pointer")
    KERNEL_CHECK_NULLPTR(pointer, KERNEL_STATUS_INNER_ERROR, "null");
    KERNEL_HANDLE_ERROR(ret, "ret is %d", ret)
    KERNEL_HANDLE_ERROR(ret, "ret");
    KERNEL_CHECK_ERROR(ret);
    return KERNEL_STATUS_OK;
  }();
}

TEST_F(Macros, ChecksReportAndReturn) {
  const auto smart = std::make_shared<int>();
  static_assert(std::is_same_v<decltype(CheckAll(true, smart, 0)), uint32_t>);
  EXPECT_EQ(CheckAll(true, smart, 0), KERNEL_STATUS_OK);
  EXPECT_EQ(CheckAll(false, smart.get(), 0), KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "false");
  EXPECT_EQ(CheckAll(true, std::unique_ptr<int>(), 0), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(CheckAll<int*>(true, nullptr, 0), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage(), "null pointer");
  EXPECT_EQ(CheckAll(true, smart, -1), UINT32_MAX);
  EXPECT_EQ(LastErrorMessage(), "ret is -1");
}

TEST_F(Macros, ACodeKeepsItsType) {
  const auto half = [](int value) {
    KERNEL_CHECK_FALSE(value % 2 == 0, -0.5, "odd")
    return value / 2.0;
  };
  EXPECT_EQ(half(3), -0.5);
}

TEST_F(Macros, EvaluateAStatusOnceAndNest) {
  uint32_t calls = 0;
  const auto outer = [&] {
    KERNEL_HANDLE_ERROR(
        [&] {
          KERNEL_HANDLE_ERROR(++calls, "inner")
          return KERNEL_STATUS_OK;
        }(),
        "outer")
    return KERNEL_STATUS_OK;
  };
  LogFrom(LogLevel::kError);
  EXPECT_EQ(outer(), 1U);
  EXPECT_EQ(calls, 1U);
  EXPECT_EQ(logged_, (Entries{{LogLevel::kError, "inner"}, {LogLevel::kError, "outer"}}));
}

TEST_F(Macros, AreOneStatementAndReportThemselvesWithNoMessage) {
  const auto check = [](int step) {
    const int* absent = nullptr;
    if (step == 1) KERNEL_HANDLE_ERROR(step + 4)
    if (step == 2) KERNEL_CHECK_FALSE(step % 2 != 0, 6U);
    if (step == 3) KERNEL_CHECK_NULLPTR(absent, 7U)
    return KERNEL_STATUS_OK;
  };
  EXPECT_EQ(check(0), KERNEL_STATUS_OK);
  EXPECT_EQ(check(1), 5U);
  EXPECT_EQ(LastErrorMessage(), "step + 4 failed");
  EXPECT_EQ(check(2), 6U);
  EXPECT_EQ(LastErrorMessage(), "step % 2 != 0 is false");
  EXPECT_EQ(check(3), 7U);
  EXPECT_EQ(LastErrorMessage(), "absent is null");
}

TEST_F(Macros, TheVoidCheckLogsAndCheckErrorDoesNot) {
  LogFrom(LogLevel::kDebug);
  int passed = 0;
  const auto count = [&](bool condition) {
    KERNEL_CHECK_FALSE_VOID(condition, "stopped");
    ++passed;
  };
  count(true);
  count(false);
  const auto pass_on = [&] {
    KERNEL_CHECK_ERROR(++passed);
    return KERNEL_STATUS_OK;
  };
  EXPECT_EQ(pass_on(), 2U);
  EXPECT_EQ(logged_, (Entries{{LogLevel::kError, "stopped"}}));
}

TEST_F(Macros, TheFirstErrorIsTheCauseEvenFromAnotherThread) {
  SetNumThreads(2);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> failed{false};
  const auto shard = [&](int64_t, int64_t) {
    if (std::this_thread::get_id() != caller) {
      KERNEL_LOG_ERROR("the cause");
      failed = true;
    }
    while (!failed) std::this_thread::yield();  // leaves a shard for the other thread
  };
  const uint32_t status = RunAsKernel([&](CpuKernelContext& ctx) {
    KERNEL_HANDLE_ERROR(CpuKernelUtils::ParallelFor(ctx, 2, 1, shard), "no shards")
    KERNEL_CHECK_FALSE(!failed, KERNEL_STATUS_PARAM_INVALID, "a consequence")
    return KERNEL_STATUS_OK;
  });
  EXPECT_EQ(status, KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "the cause");
}

#define EXPECT_AS_PRINTF(...)                               \
  do {                                                      \
    char expected[200];                                     \
    std::snprintf(expected, sizeof(expected), __VA_ARGS__); \
    KERNEL_LOG_ERROR(__VA_ARGS__);                          \
    EXPECT_EQ(LastErrorMessage(), expected);                \
  } while (false)

struct Limits {
  static const int kNeverDefined = 3;
};

TEST_F(Macros, FormatAsPrintfDoes) {
  const char unterminated[] = {'a', 'b', 'c'};
  const unsigned char bytes[] = "bytes";
  EXPECT_AS_PRINTF("%d %i %+5d|%-5d|%05d % d %.3d", INT_MIN, -1, 2, 3, -4, 5, 6);
  EXPECT_AS_PRINTF("%" PRId64 " %" PRIu64 " %zu %lld %td", INT64_MIN, UINT64_MAX, SIZE_MAX, -1LL, ptrdiff_t{-2});
  EXPECT_AS_PRINTF("%u %x %#X %o %hhx %hu %lx", -1, -2, 255U, 8U, int8_t{-1}, int16_t{-1}, -1L);
  EXPECT_AS_PRINTF("%d %d %d %c %d", true, DT_INT64, uint8_t{200}, 'x', Limits::kNeverDefined);
  EXPECT_AS_PRINTF("%f %.2e %g %10.3lf %a %Lf %f", 0.1F, 1e300, 1e-7, -2.5, 0.75, 1.5L, HUGE_VAL);
  EXPECT_AS_PRINTF("%s|%8s|%-8s|%.*s|%.2s|%s", "a", "b", "c", 3, unterminated, unterminated, bytes);
  EXPECT_AS_PRINTF("%*d|%*d|%.*f|%.f 100%%", 4, 1, -4, 2, -1, 0.5, 2.0);
  EXPECT_AS_PRINTF("%p %p", static_cast<const void*>(bytes), nullptr);

  const std::string long_text(100000, 'x');
  KERNEL_LOG_ERROR("%s.", long_text.c_str());
  EXPECT_EQ(LastErrorMessage(), long_text.substr(0, 488) + "..." + long_text.substr(0, 487) + ".");
}

// Bypasses the compiler's check, which compile/format_mismatch.cc tests.
template <typename... Args>
std::string Mismatched(const char* format, const Args&... args) {
  lib_impl::Logger{lib_impl::Severity::kError, ""}(format, args...);
  return LastErrorMessage();
}

TEST_F(Macros, PrintAMismatchedArgumentAsWhatItIs) {
  EXPECT_EQ(Mismatched("%s %d %lld %f %d", DT_INT32, INT64_MIN, -1, 7, UINT64_MAX),
            "3 -9223372036854775808 -1 7 18446744073709551615");
  EXPECT_EQ(Mismatched("%d %s", 2.5, 0.25F), "2.5 0.25");
  EXPECT_EQ(Mismatched("%s %s %s", std::string("text"), nullptr, Dims{1}), "text (null) ?");
  EXPECT_EQ(Mismatched("%s", reinterpret_cast<int*>(0x10)), "0x10");
  EXPECT_EQ(Mismatched("%d", reinterpret_cast<char*>(0x10)), "0x10");
  EXPECT_EQ(Mismatched("%d and %5s and %*d", 1), "1 and %5s and %*d");
  EXPECT_EQ(Mismatched("%n %[x] %d 5%", 1, 2), "%n %[x] 1 5%");
}

TEST_F(Macros, CheckWithOrWithoutAnError) {
  LogFrom(LogLevel::kDebug);
  int reached = 0;
  for (const int* pointer : {&reached, static_cast<int*>(nullptr)}) {
    [&] {
      KERNEL_CHECK_NULLPTR_VOID(pointer, "null %d", 1)
      ++reached;
    }();
  }
  EXPECT_EQ(reached, 1);
  const auto check = [](int value) {
    KERNEL_CHECK_FALSE_RUN_INFO(value != 1, 10, "event %d", value)
    KERNEL_CHECK_RET(value == 2, 20);
    KERNEL_CHECK_FALSE_EXEC(value != 3, return std::pair<int, int>(30, 0).first)
    return 0;
  };
  EXPECT_EQ((Dims{check(0), check(1), check(2), check(3)}), (Dims{0, 10, 20, 30}));
  EXPECT_EQ(logged_, (Entries{{LogLevel::kError, "null 1"}, {LogLevel::kInfo, "event 1"}}));

  Dims seen;
  for (int i = 0; i < 5; ++i) {
    KERNEL_CHECK_FALSE_EXEC(i != 1, continue);
    KERNEL_CHECK_FALSE_EXEC(i != 3, break)
    seen.push_back(i);
  }
  EXPECT_EQ(seen, (Dims{0, 2}));
}

TEST_F(Macros, MultiplyWithCannsTestForOverflow) {
  const auto multiply = [](int64_t a, int64_t b) {
    KERNEL_CHECK_ASSIGN_64S_MULTI(a, b, a, std::pair(false, a))
    return std::pair(true, a);
  };
  const std::tuple<int64_t, int64_t, bool, int64_t> cases[] = {
      {6, 7, true, 42},   {0, INT64_MAX, true, 0}, {-1, 0, true, 0},       {1, INT64_MAX, false, 1},
      {-2, 3, false, -2}, {2, -3, true, -6},       {2, INT64_MIN, true, 0}};
  for (const auto& [a, b, fits, product] : cases) EXPECT_EQ(multiply(a, b), std::pair(fits, product)) << a << " " << b;
  EXPECT_EQ(LastErrorMessage(), "a times b overflows int64");
}

TEST_F(Macros, KnowTheThreadsId) {
  EXPECT_EQ(GetTid(), getpid());
  std::thread([] { EXPECT_NE(GetTid(), getpid()); }).join();
}

TEST_F(Macros, CustomLogsGoToTheLogAtTheirLevels) {
  LogFrom(LogLevel::kDebug);
  CpuKernelContext ctx(HOST);
  CUST_KERNEL_LOG_DEBUG(ctx, "a");
  CUST_KERNEL_LOG_INFO(ctx, "b%d", 1);
  CUST_KERNEL_LOG_WARNING(ctx, "c");
  CUST_KERNEL_LOG_ERROR(ctx, "d");
  CustCpuKernelUtils::CustLogError(ctx, nullptr);
  CustCpuKernelUtils::CustLogInfo(ctx, "%s", 2);
  for (int level : {-1, 2, 4}) CustCpuKernelUtils::DumpCustomLog(7, level, "e%d", level);
  EXPECT_EQ(logged_, (Entries{{LogLevel::kDebug, "a"},
                              {LogLevel::kInfo, "b1"},
                              {LogLevel::kWarning, "c"},
                              {LogLevel::kError, "d"},
                              {LogLevel::kInfo, "2"},
                              {LogLevel::kWarning, "e2"}}));
}

TEST_F(Macros, CustomLogsEvaluateAndReportWithLoggingOff) {
  int evaluated = 0;
  RunAsKernel([&](CpuKernelContext& ctx) {
    CUST_KERNEL_LOG_DEBUG(ctx, "%d", ++evaluated);
    CUST_KERNEL_LOG_ERROR(ctx, "cause %d", ++evaluated);
    return KERNEL_STATUS_PARAM_INVALID;
  });
  EXPECT_EQ(LastErrorMessage(), "cause 2");
  EXPECT_TRUE(logged_.empty());
}

}  // namespace
}  // namespace aicpu::test
