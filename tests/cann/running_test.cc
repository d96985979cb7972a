// Registering kernels, running them, and their threads.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define private public
#define protected public
#include "async_cpu_kernel.h"
#include "cpu_kernel_utils.h"
#include "node_def_builder.h"
#undef private
#undef protected

#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "aicpu/threads.h"
#include "driver/ascend_hal.h"
#include "fwk_adpt_struct.h"
#include "support.h"

namespace aicpu {
// As the operator repositories declare it.
__attribute__((weak)) bool RegistCpuKernelV2(const std::string& op, const KERNEL_CREATOR_FUN& creator);
}  // namespace aicpu

namespace aicpu::test {
namespace {

template <uint32_t Status>
class Returns : public CpuKernel {
 protected:
  uint32_t Compute(CpuKernelContext& /*ctx*/) override { return Status + runs_++; }

 private:
  uint32_t runs_ = 0;
};

const char* first_op = "First";
const char* second_op = "Second";
REGISTER_CPU_KERNEL(first_op, Returns<70>);
REGISTER_CPU_KERNELV2(second_op, Returns<80>);

TEST(Registry, RunsANewKernelByItsNamesValueAndReturnsItsStatus) {
  EXPECT_EQ(Node("First").Run(), 70U);
  EXPECT_EQ(Node("First").Run(), 70U);
  EXPECT_EQ(Node("Second").Run(), 80U);
  EXPECT_EQ(Node("first_op").Run(), KERNEL_STATUS_INNER_ERROR);
}

TEST(Registry, BothFunctionsShareOneTableWhereTheFirstWins) {
  ASSERT_NE(&RegistCpuKernelV2, nullptr);
  EXPECT_TRUE(RegistCpuKernelV2("Twice", [] { return MakeShared<Returns<10>>(); }));
  EXPECT_TRUE(RegistCpuKernel("Twice", [] { return MakeShared<Returns<20>>(); }));
  EXPECT_EQ(Node("Twice").Run(), 10U);
}

TEST(Registry, AnExceptionBecomesAStatusAndAMessage) {
  EXPECT_EQ(RunAsKernel([](CpuKernelContext&) -> uint32_t { throw std::runtime_error("broken"); }),
            KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage(), "RunAsKernel: broken");
}

TEST(Registry, WarnsOfASecondKernelOfOneName) {
  std::vector<std::string> warnings;
  SetLogSink(LogLevel::kWarning, [&](LogLevel, std::string_view text) { warnings.emplace_back(text); });
  CpuKernelRegister::Registerar("Again", [] { return MakeShared<Returns<10>>(); });
  EXPECT_TRUE(warnings.empty());
  CpuKernelRegister::RegisterarV2("Again", [] { return MakeShared<Returns<20>>(); });
  SetLogSink(LogLevel::kOff, nullptr);
  EXPECT_EQ(warnings, std::vector<std::string>{"Again: a kernel of this name is registered already, and stays"});
  EXPECT_EQ(CpuKernelRegister::Instance().RunCpuKernelV2(Node("Again").Context()), 10U);
}

TEST(Registry, ListsAndMakesKernelsBuiltInOnesToo) {
  CpuKernelRegister& registry = CpuKernelRegister::Instance();
  const std::vector<std::string> names = registry.GetAllRegisteredOpTypes();
  EXPECT_EQ(names, registry.GetAllRegisteredOpTypesV2());
  EXPECT_TRUE(std::is_sorted(names.begin(), names.end()));
  for (const std::string op : {"First", "LinSpace", "Unknown"}) {
    const bool known = op != "Unknown";
    EXPECT_EQ(std::binary_search(names.begin(), names.end(), op), known);
    EXPECT_EQ(registry.IsRegisteredV2(op), known);
    EXPECT_EQ(registry.GetCpuKernelV2(op) != nullptr, known);
  }
  EXPECT_NE(registry.GetCpuKernel("First"), registry.GetCpuKernel("First"));

  int32_t x[] = {1, 2, 0};
  std::vector<int32_t> y(3);
  Node node("AnyName");
  node.build.Input({"x", DT_INT32, {3}, x}).Output({"y", DT_INT32, {3}, y.data()});
  EXPECT_EQ(registry.GetCpuKernel("First")->Compute(node.Context()), 70U);
  EXPECT_EQ(registry.GetCpuKernel("InvertPermutation")->Compute(node.Context()), KERNEL_STATUS_OK);
  EXPECT_EQ(y, (std::vector<int32_t>{2, 0, 1}));
  EXPECT_EQ(registry.GetCpuKernel("LinSpace")->Compute(node.Context()), KERNEL_STATUS_PARAM_INVALID);
}

struct Async : AsyncCpuKernel {
  uint32_t ComputeAsync(CpuKernelContext& /*ctx*/, DoneCallback done) override {
    start(done);
    return 5;
  }
  std::function<void(const DoneCallback&)> start;
};

TEST(AsyncCpuKernel, WaitsForTheCallbackAndReturnsTheOtherStatus) {
  CpuKernelContext ctx(HOST);
  Async kernel;
  std::thread worker;
  bool finished = false;
  Async::DoneCallback kept;
  kernel.start = [&](const Async::DoneCallback& done) {
    kept = done;
    worker = std::thread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      finished = true;
      kept(9);
    });
  };
  EXPECT_EQ(kernel.Compute(ctx), 5U);
  EXPECT_TRUE(finished);
  worker.join();

  kernel.start = [](const Async::DoneCallback& done) { done(9); };
  EXPECT_EQ(kernel.Compute(ctx), 5U);
  kernel.start = [](const Async::DoneCallback& /*dropped*/) {};
  EXPECT_EQ(kernel.Compute(ctx), 5U);
}

TEST(OtherComponents, HaveWhatKernelsUse) {
  using Summary = FWKAdapter::ResultSummary;
  static_assert(sizeof(Summary) == 32 && offsetof(Summary, shape_data_ptr) == 0 &&
                offsetof(Summary, shape_data_size) == 8 && offsetof(Summary, raw_data_ptr) == 16 &&
                offsetof(Summary, raw_data_size) == 24);
  static_assert(std::is_unsigned_v<DVdeviceptr> && sizeof(DVdeviceptr) == 8);
  EXPECT_TRUE(&halSdmaCopy == nullptr);
}

class ParallelFor : public testing::Test {
 protected:
  void SetUp() override { SetNumThreads(3); }
  void TearDown() override { SetNumThreads(0); }

  CpuKernelContext host_{HOST};
  CpuKernelContext device_{DEVICE};
};

TEST_F(ParallelFor, CoversTheRangeOnceWhateverTheUnit) {
  const auto parallel_for = CpuKernelUtils::ParallelFor;
  for (int64_t unit : {INT64_MIN, int64_t{-1}, int64_t{0}, int64_t{1}, int64_t{7}, int64_t{1000}, INT64_MAX}) {
    std::vector<int> visits(100);
    const auto work = [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) ++visits.at(i);
      return KERNEL_STATUS_PARAM_INVALID;  // discarded
    };
    EXPECT_EQ(parallel_for(host_, 100, unit, work), KERNEL_STATUS_OK);
    EXPECT_EQ(visits, std::vector<int>(100, 1)) << unit;
  }
}

TEST_F(ParallelFor, RunsNothingForAnEmptyRangeOnTheHost) {
  for (int64_t total : {0, -5}) {
    EXPECT_EQ(CpuKernelUtils::ParallelFor(host_, total, 1, [](int64_t, int64_t) { FAIL(); }), KERNEL_STATUS_OK);
  }
}

TEST_F(ParallelFor, MakesOneCallOnTheDevice) {
  for (int64_t total : {-5, 0, 100}) {
    for (int64_t unit : {0, 1}) {
      Dims calls;
      const auto work = [&](int64_t begin, int64_t end) { calls.insert(calls.end(), {begin, end}); };
      EXPECT_EQ(CpuKernelUtils::ParallelFor(device_, total, unit, work), KERNEL_STATUS_OK);
      EXPECT_EQ(calls, (Dims{0, total}));
    }
  }
}

TEST_F(ParallelFor, NestsOnOneContext) {
  std::atomic<int64_t> visits{0};
  CpuKernelUtils::ParallelFor(host_, 10, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      CpuKernelUtils::ParallelFor(host_, 20, 1, [&](int64_t from, int64_t to) { visits += to - from; });
    }
  });
  EXPECT_EQ(visits, 200);
}

TEST_F(ParallelFor, CountsCpusWithNoCap) {
  SetNumThreads(100);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(host_), 100U);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(device_), 1U);
}

TEST_F(ParallelFor, TakesTheCpuCountFromCannsVariable) {
  unsetenv("AICPU_NUM_THREADS");
  setenv("MAX_COMPILE_CORE_NUMBER", "5", 1);
  SetNumThreads(0);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(host_), 5U);
  unsetenv("MAX_COMPILE_CORE_NUMBER");
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(host_), 5U);  // read once
}

TEST_F(ParallelFor, FailsOnceTheDeviceIsNulled) {
  std::shared_ptr<Device> CpuKernelContext::*member = &CpuKernelContext::device_;
  host_.*member = nullptr;
  EXPECT_EQ(CpuKernelUtils::ParallelFor(host_, 10, 1, [](int64_t, int64_t) { FAIL(); }), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(CpuKernelUtils::GetCPUNum(host_), 0U);
}

}  // namespace
}  // namespace aicpu::test
