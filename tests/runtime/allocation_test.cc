// Each allocation that the runtime makes in a call fails in turn.
#include <new>

#include "support.h"

namespace {

// Counts allocations down. The one that finds 0 fails and, while `stay_exhausted`, so does every later one.
std::atomic<int64_t> allocations_left{INT64_MAX};
std::atomic<bool> stay_exhausted{false};

}  // namespace

// Not inlined, or GCC would see memory from `new` go to free(), and warn.
[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  const int64_t left = allocations_left.fetch_sub(1, std::memory_order_relaxed);
  return left == 0 || (left < 0 && stay_exhausted) ? nullptr : std::malloc(bytes);
}
[[gnu::noinline]] void* operator new(size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

namespace aicpu {
namespace {

class OutOfMemory : public RuntimeTest {
 protected:
  // `call` may allocate only inside the library. With enough memory, it returns `usual`.
  static void FailEachAllocation(const std::function<uint32_t()>& call, uint32_t usual = KERNEL_STATUS_OK) {
    for (bool for_good : {false, true}) {
      stay_exhausted = for_good;
      for (int64_t allowed = 0;; ++allowed) {
        ReportError("stale");
        allocations_left = allowed;
        const uint32_t status = call();
        if (allocations_left.exchange(INT64_MAX) >= 0) {
          EXPECT_GT(allowed, 0) << "the call does not allocate";
          EXPECT_EQ(status, usual);
          break;
        }
        if (status == usual) continue;
        EXPECT_EQ(status, KERNEL_STATUS_INNER_ERROR);
        EXPECT_PRED2(Contains, LastErrorMessage(), "out of memory");
      }
    }
  }

  const float x_[2] = {};
  const std::vector<InputTensor> inputs_ = {{x_, {2}}};
  const std::vector<Attribute> attrs_ = {{"mode", "too long for a string to hold in itself"}};
};

TEST_F(OutOfMemory, InRunOpWithAUsersKernel) {
  const std::string op = NewOp([](CpuKernelContext& ctx) {
    EXPECT_NE(ctx.GetAttr("mode"), nullptr);
    return KERNEL_STATUS_OK;
  });
  FailEachAllocation([&] { return RunOp(op, inputs_, {}, attrs_); });
}

TEST_F(OutOfMemory, InInferOpWithAUsersRule) {
  const std::string op = NewOpName();
  CpuKernelRegister::Instance().RegisterShapeRule(op, 2, [](CpuKernelContext&) { return KERNEL_STATUS_OK; });
  FailEachAllocation([&] {
    std::vector<TensorSpec> outputs;
    const uint32_t status = InferOp(op, inputs_, attrs_, &outputs);
    EXPECT_EQ(outputs.size(), status == KERNEL_STATUS_OK ? 2U : 0U);
    return status;
  });
}

TEST_F(OutOfMemory, WhileAnErrorIsReportedAndLogged) {
  SetLogSink(LogLevel::kError, [log = std::string()](LogLevel, std::string_view text) mutable { log += text; });
  FailEachAllocation([&] { return RunOp(ops::kLinSpace, inputs_, {}); }, KERNEL_STATUS_PARAM_INVALID);
}

// A braced list of attributes is copied. libstdc++ 12 crashes if std::variant's copy constructor throws.
TEST_F(OutOfMemory, CopyingAnAttributeThrows) {
  allocations_left = 0;
  stay_exhausted = false;
  EXPECT_THROW(static_cast<void>(Attribute(attrs_[0])), std::bad_alloc);
  allocations_left = INT64_MAX;
}

TEST_F(OutOfMemory, InInit) {
  const auto node = CpuKernelUtils::CreateNodeDef();
  NodeDefBuilder(node.get(), "", ops::kInvertPermutation).Input({"x", DT_INT32, {0}, nullptr}).Attr("axis", 0);
  CpuKernelContext ctx(HOST);
  FailEachAllocation([&] { return ctx.Init(node.get()); });
}

TEST_F(OutOfMemory, InRegistration) {
  const std::string op = NewOpName();
  const KERNEL_CREATOR_FUN creator = KernelOf([](CpuKernelContext&) { return 77U; });
  FailEachAllocation([&] { return RegistCpuKernel(op, creator) ? KERNEL_STATUS_OK : KERNEL_STATUS_INNER_ERROR; });
  EXPECT_EQ(RunOp(op, {}, {}), 77U);
}

TEST_F(OutOfMemory, WhileThePoolGrows) {
  const CpuKernelContext ctx(HOST);
  SetNumThreads(4);
  stay_exhausted = true;
  std::atomic<int64_t> covered{0};
  allocations_left = 0;
  const uint32_t status =
      CpuKernelUtils::ParallelFor(ctx, 100, 1, [&](int64_t from, int64_t to) { covered += to - from; });
  allocations_left = INT64_MAX;
  EXPECT_EQ(status, KERNEL_STATUS_OK);
  EXPECT_EQ(covered, 100);
  EXPECT_EQ(OnEveryThread(ctx, [](bool) {}), KERNEL_STATUS_OK);
}

}  // namespace
}  // namespace aicpu
