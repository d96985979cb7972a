// What a call allocates, and what happens when it cannot. This program replaces operator new to find out.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/forcing.h"
#include "support/reference.h"

namespace {

std::atomic<int64_t> allocations{0};
std::atomic<int64_t> allocated_bytes{0};
std::atomic<int64_t> failing_allocation{-1};

}  // namespace

// Not inlined, or GCC takes the pairing of new with free for a mistake.
[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  allocated_bytes += static_cast<int64_t>(bytes);
  return allocations++ == failing_allocation ? nullptr : std::malloc(bytes == 0 ? 1 : bytes);
}

[[gnu::noinline]] void* operator new(size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void* operator new[](size_t bytes) { return operator new(bytes); }
void operator delete[](void* memory) noexcept { operator delete(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }
void operator delete[](void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }

namespace aicpu::test {
namespace {

struct Outcome {
  uint32_t status;
  int64_t allocations;
  int64_t bytes;
};

// Runs the call with its allocation number `failing` refused.
Outcome RunCounted(const Prepared& prepared, int64_t failing = -1) {
  CpuKernelContext ctx(HOST);
  ctx.Init(&prepared.node());
  allocations = 0;
  allocated_bytes = 0;
  failing_allocation = failing;
  const uint32_t status = CpuKernelRegister::Instance().RunCpuKernel(ctx);
  failing_allocation = -1;
  return {status, allocations, allocated_bytes};
}

int64_t BytesOf(const std::vector<Value>& values) {
  int64_t bytes = 0;
  for (const Value& value : values) bytes += static_cast<int64_t>(value.bytes.size());
  return bytes;
}

TEST(Memory, TinyCallsAllocateNothing) {
  SetNumThreads(2);
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const Case call = AnyCase(random, random.Pick(kOps), 8);
    const Outcome outcome = RunCounted(Prepared(call, Reference(call).value()));
    ASSERT_EQ(outcome.status, KERNEL_STATUS_OK) << call;
    ASSERT_EQ(outcome.allocations, 0) << call;
  }
}

TEST(Memory, ScratchIsBoundedAndItsLackIsHarmless) {
  Random random(2);
  int failures = 0;
  ForRandomCalls(random, 15, 400000, [&](const Case& call, const std::vector<Value>& expected) {
    const auto run = [&] { Prepared(call, expected).Run(); };
    const int threads = random.Pick<int>({1, 7, 32});
    Setting{kSmall, threads}.Apply();
    ForEachStrategy(run, [&](const std::string& /*strategy*/) {
      const Prepared prepared(call, expected);
      const int64_t accumulators = call.reduction == "mean" || IsOneOf(expected[0].dtype, {DT_FLOAT16, DT_BFLOAT16})
                                       ? 32 * expected[0].size()
                                       : 0;
      EXPECT_LE(RunCounted(prepared).bytes, threads * 1000000 + 2 * BytesOf(expected) + accumulators);

      if (call.op == ops::kScatterElements) prepared.output(0).SetData(prepared.input(0).GetData());
      for (int64_t failing = 0; RunCounted(prepared, failing).status != KERNEL_STATUS_OK; ++failing, ++failures) {
        ASSERT_EQ(LastErrorMessage(), call.op + ": out of memory");
        ASSERT_TRUE(prepared.NothingElseChanged(call));
      }
      EXPECT_TRUE(prepared.OutputsAre(expected));
    });
  });
  EXPECT_GT(failures, 10);
}

// The bytes that RunOp allocates, and those that its logged plan names.
std::pair<int64_t, int64_t> ScratchOf(const char* op, const std::vector<InputTensor>& inputs,
                                      const OutputTensor& output, const std::vector<Attribute>& attrs) {
  const std::vector<OutputTensor> outputs = {output};
  const Plans plans;
  EXPECT_EQ(RunOp(op, inputs, outputs, attrs), KERNEL_STATUS_OK) << LastErrorMessage();
  SetLogSink(LogLevel::kOff, nullptr);
  allocated_bytes = 0;
  RunOp(op, inputs, outputs, attrs);
  return {allocated_bytes, plans.last_scratch};
}

TEST(Memory, ViewsAreNotCopiedAndTheLoggedScratchIsWhatIsTaken) {
  SetNumThreads(2);
  std::vector<float> floats(40000 * 512), y(1000 * 64);
  std::vector<int64_t> indices(200000);
  indices[0] = indices[39999] = 2;
  const auto [taken, logged] =
      ScratchOf(ops::kRepeatInterleave, {{floats.data(), {40000, 512}, {1, 40000}}, {indices.data(), {40000}}},
                {y.data(), {4, 512}}, {{"axis", 0}});
  EXPECT_LT(taken, 1 << 18);
  // A little scratch is on the stack, and the rest is aligned.
  EXPECT_EQ(taken, logged <= 2048 ? 0 : logged + 64);
}

TEST(Memory, ARefusalSurvivesEachFailedAllocation) {
  Random random(3);
  Case call = MakeScatter(random, {{64, 50}, {64, 2000}, 1}, DT_FLOAT, "add");
  call.inputs[1].SetInt(100000, 50);
  const Prepared prepared(call, {call.inputs[0]});
  SetNumThreads(2);
  const int64_t count = RunCounted(prepared).allocations;
  const std::string refusal = LastErrorMessage();
  for (int64_t failing = 0; failing < count; ++failing) {
    EXPECT_NE(RunCounted(prepared, failing).status, KERNEL_STATUS_OK);
    const std::string message = LastErrorMessage();
    EXPECT_TRUE(message == refusal || message.find("out of memory") != std::string::npos) << message;
  }
  EXPECT_EQ(prepared.Refusal(), "ScatterElements: indices[50, 0] = 50 is outside [-50, 49], the range of axis 1");
}

}  // namespace
}  // namespace aicpu::test
