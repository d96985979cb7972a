// What the runtime's tests share.
#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "aicpu/aicpu.h"
#include "sample_calls.h"

namespace aicpu {

using runtime_test::AllOpsAreRight;
using runtime_test::kLarge;
using runtime_test::kSampleCalls;
using runtime_test::kTiny;
using Body = std::function<uint32_t(CpuKernelContext&)>;

// Starts each test from the library's defaults, whatever the environment and earlier tests have set.
class RuntimeTest : public testing::Test {
 protected:
  RuntimeTest() {
    for (const char* name : {"AICPU_NUM_THREADS", "MAX_COMPILE_CORE_NUMBER", "OMP_NUM_THREADS", "AICPU_LOG_LEVEL"}) {
      unsetenv(name);
    }
    RereadEnvironment();
  }
  ~RuntimeTest() override { SetLogSink(LogLevel::kOff, nullptr); }

  static void SetVariable(const char* name, const char* value) {
    setenv(name, value, 1);
    RereadEnvironment();
  }

 private:
  static void RereadEnvironment() {
    SetNumThreads(0);
    SetLogSink(LogLevel::kOff, nullptr);
  }
};

// For tests of what a process does first, or cannot undo.
class FreshProcessTest : public RuntimeTest {
 protected:
  void SetUp() override {
    if (testing::UnitTest::GetInstance()->test_to_run_count() > 1) GTEST_SKIP() << "must run alone, as under ctest";
  }
};

inline KERNEL_CREATOR_FUN KernelOf(const Body& body) {
  struct Kernel : CpuKernel {
    explicit Kernel(Body compute) : body(std::move(compute)) {}
    uint32_t Compute(CpuKernelContext& ctx) override { return body(ctx); }
    Body body;
  };
  return [body] { return std::make_shared<Kernel>(body); };
}

// Registrations last for ever, so each takes a name that no other has.
inline std::string NewOpName() {
  static std::atomic<int> count{0};
  return "TestOp" + std::to_string(++count);
}

inline std::string NewOp(const Body& body) {
  std::string op = NewOpName();
  EXPECT_TRUE(RegistCpuKernel(op, KernelOf(body)));
  return op;
}

inline bool Contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline void WaitUntil(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

// Runs `work` in one shard on each of the pool's threads, and tells it whether that thread is the caller. The shards
// wait for each other, so that no thread can take two.
inline uint32_t OnEveryThread(const CpuKernelContext& ctx, const std::function<void(bool is_caller)>& work) {
  const int threads = GetNumThreads();
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> arrived{0};
  return CpuKernelUtils::ParallelFor(ctx, threads, 1, [&](int64_t begin, int64_t end) {
    arrived += static_cast<int>(end - begin);
    WaitUntil([&] { return arrived == threads; });
    work(std::this_thread::get_id() == caller);
  });
}

// Whether ParallelFor gives out each of `total` items exactly once.
inline bool CoversOnce(const CpuKernelContext& ctx, int64_t total, int64_t unit) {
  std::vector<int> visits(total);
  const uint32_t status = CpuKernelUtils::ParallelFor(ctx, total, unit, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ++visits.at(i);
  });
  return status == KERNEL_STATUS_OK && visits == std::vector<int>(total, 1);
}

// Runs the tasks one after another on the calling thread.
class SerialExecutor : public Executor {
 public:
  explicit SerialExecutor(int threads, bool reversed = false) : threads_(threads), reversed_(reversed) {}
  int NumThreads() const override { return threads_; }
  void Run(int tasks, const std::function<void(int)>& task) override {
    EXPECT_FALSE(std::exchange(running_, true)) << "a task called Run";
    EXPECT_LE(tasks, threads_);
    for (int i = 0; i < tasks; ++i) task(reversed_ ? tasks - 1 - i : i);
    running_ = false;
    ++runs_;
  }
  int runs() const { return runs_; }

 private:
  int threads_;
  bool reversed_;
  bool running_ = false;
  int runs_ = 0;
};

}  // namespace aicpu
