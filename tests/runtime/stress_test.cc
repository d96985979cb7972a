// Everything at once. ThreadSanitizer gets the most out of this.
#include "support.h"

namespace aicpu {
namespace {

using Stress = RuntimeTest;

void CallEveryOp(int caller) {
  const int64_t bad_value = -10'000'000 - caller;
  for (int64_t size : {kTiny, kLarge / 256, kLarge / 4}) {
    for (size_t i = 0; i < kSampleCalls.size(); ++i) {
      const auto& call = kSampleCalls[(i + caller) % kSampleCalls.size()];
      EXPECT_TRUE(call.is_right({size})) << call.op << ": " << LastErrorMessage();
      EXPECT_FALSE(call.is_right({size, nullptr, bad_value}));
      EXPECT_PRED2(Contains, LastErrorMessage(), call.op);
      EXPECT_PRED2(Contains, LastErrorMessage(), std::to_string(bad_value));
    }
  }
}

TEST_F(Stress, EightCallersGetTheirOwnResultsWhileSettingsChange) {
  std::atomic<int> running{8};
  std::thread callers[8];
  for (int i = 0; i < 8; ++i) {
    callers[i] = std::thread([&, i] {
      CallEveryOp(i);
      --running;
    });
  }
  for (uint32_t round = 0; running > 0; ++round) {
    SetNumThreads(static_cast<int>(round % 8));
    SetLogSink(LogLevel::kError, [](LogLevel, std::string_view) {});
    EXPECT_EQ(RunOp(NewOp([round](CpuKernelContext&) { return round; }), {}, {}), round);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  for (std::thread& caller : callers) caller.join();
}

TEST_F(Stress, RacingRegistrationsAgreeOnOneKernelForEachName) {
  std::vector<std::string> names(500);
  for (std::string& name : names) name = NewOpName();
  std::vector<uint32_t> winners[4];
  std::thread registrars[4];
  for (uint32_t i = 0; i < 4; ++i) {
    registrars[i] = std::thread([&, i] {
      for (const std::string& name : names) {
        RegistCpuKernel(name, KernelOf([i](CpuKernelContext&) { return 100 + i; }));
        winners[i].push_back(RunOp(name, {}, {}));
        EXPECT_GE(winners[i].back(), 100U);
      }
    });
  }
  for (std::thread& registrar : registrars) registrar.join();
  for (const auto& seen : winners) EXPECT_EQ(seen, winners[0]);
}

}  // namespace
}  // namespace aicpu
