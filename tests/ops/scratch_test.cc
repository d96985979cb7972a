// The host's memory: where scratch comes from, its bound, and its limit.
#include <memory_resource>
#include <thread>

#include "support/forcing.h"
#include "support/reference.h"

namespace aicpu::test {
namespace {

// Its memory ends at a guard page.
class WatchedMemory : public std::pmr::memory_resource {
 public:
  size_t held = 0;
  size_t peak = 0;
  bool fails = false;

 private:
  void* do_allocate(size_t bytes, size_t alignment) override {
    EXPECT_EQ(std::this_thread::get_id(), caller_);
    if (fails) throw std::runtime_error("the arena is full");
    peak = std::max(peak, held += bytes);
    return buffers_.emplace_back(bytes, alignment, GuardedBuffer::Placement::kAtEnd).data();
  }
  void do_deallocate(void* memory, size_t bytes, size_t /*alignment*/) override {
    EXPECT_EQ(std::this_thread::get_id(), caller_);
    EXPECT_EQ(memory, buffers_.back().data());
    EXPECT_TRUE(buffers_.back().SurroundingsAreIntact());
    buffers_.pop_back();
    held -= bytes;
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::thread::id caller_ = std::this_thread::get_id();
  std::deque<GuardedBuffer> buffers_;
};

// Returns the scratch that the call took.
size_t ExpectRunWithin(size_t limit, const Case& call, const ViewedCall& viewed, const std::vector<Value>& expected) {
  SCOPED_TRACE(testing::Message() << "limit " << limit << ", " << viewed);
  WatchedMemory memory;
  const CallOptions options{nullptr, &memory, limit};
  size_t bound = 0;
  size_t bound_without_data = 0;
  const uint32_t status = viewed.Bound(options, /*with_data=*/true, &bound);
  EXPECT_EQ(viewed.Bound(options, /*with_data=*/false, &bound_without_data), status);
  EXPECT_EQ(viewed.Run(options), status) << LastErrorMessage();
  EXPECT_EQ(memory.held, 0U);
  EXPECT_LE(memory.peak, bound);
  EXPECT_LE(bound, bound_without_data);
  EXPECT_LE(bound_without_data, limit == 0 ? SIZE_MAX : limit);
  EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/status != KERNEL_STATUS_OK));
  if (status == KERNEL_STATUS_OK) {
    EXPECT_TRUE(viewed.OutputsAre(expected));
  } else {
    EXPECT_EQ(LastErrorMessage().rfind(call.op + ": out of memory: the call needs ", 0), 0U) << LastErrorMessage();
    // Only cells that are wider than their elements cannot do without.
    EXPECT_TRUE(call.reduction == "mean" || IsOneOf(call.inputs[0].dtype, {DT_FLOAT16, DT_BFLOAT16}));
  }
  return memory.peak;
}

TEST(Scratch, RandomCallsKeepToTheirBoundsAndLimits) {
  Random random(41);
  for (int i = 0; i < 150 && !HasFailure(); ++i) {
    const Case call = AnyCase(random, random.Pick(kOps), 20000);
    SCOPED_TRACE(call);
    SCOPED_TRACE((Setting{kMachines[i % std::size(kMachines)], random.Pick<int>({1, 2, 7})}).Apply());
    const std::vector<Value> expected = Reference(call).value();
    const bool in_place = call.op == ops::kScatterElements && random.OneIn(3);
    ExpectRunWithin(random.Pick<size_t>({0, 1, 3000, 20000}), call,
                    ViewedCall(random, Layouts::kRandom, call, expected, in_place), expected);
  }
}

TEST(Scratch, EachStrategyStaysInsideItsScratchAndGivesWayUnderALimit) {
  Random random(42);
  Setting{kTiny, 3}.Apply();
  int with_scratch = 0;
  ForRandomCalls(random, 20, 50000, [&](const Case& call, const std::vector<Value>& expected) {
    ForEachStrategy(random, Layouts::kRandom, call, expected, [&](const ViewedCall& viewed, const std::string&) {
      const size_t taken = ExpectRunWithin(0, call, viewed, expected);
      if (taken == 0) return;
      ++with_scratch;
      ExpectRunWithin(taken - 1, call, ViewedCall(random, Layouts::kRandom, call, expected), expected);
    });
  });
  EXPECT_GT(with_scratch, 20);
}

TEST(Scratch, AContextTakesAllOfItsBoundWhereValuesDoNotMatter) {
  Random random(44);
  Setting{kZen, 3}.Apply();
  const Case call = MakeRepeat(random, DT_FLOAT, {300, 500}, 1, 3, /*varying=*/true);
  const std::vector<Value> expected = Reference(call).value();
  const Prepared prepared(call, expected);
  CpuKernelContext ctx(HOST);
  ctx.Init(&prepared.node());
  for (size_t limit : {0, 50000, 1}) {
    WatchedMemory memory;
    ctx.SetScratch(&memory, limit);
    size_t bound = 0;
    ASSERT_EQ(CpuKernelRegister::Instance().ScratchBound(ctx, &bound), KERNEL_STATUS_OK);
    ASSERT_EQ(CpuKernelRegister::Instance().RunCpuKernel(ctx), KERNEL_STATUS_OK) << LastErrorMessage();
    EXPECT_TRUE(prepared.OutputsAre(expected));
    EXPECT_EQ(memory.peak, bound);
    EXPECT_LE(bound, limit == 0 ? SIZE_MAX : limit);
  }
}

TEST(Scratch, AResourceThatFailsLeavesTheDataAlone) {
  Random random(43);
  const Case call = MakeScatter(random, {{300, 40}, {500, 40}, 0}, DT_FLOAT16, "add");
  const ViewedCall viewed(random, Layouts::kStepped, call, Reference(call).value(), /*in_place=*/true);
  WatchedMemory memory;
  memory.fails = true;
  EXPECT_EQ(viewed.Run({nullptr, &memory}), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage(), "ScatterElements: out of memory");
  EXPECT_TRUE(viewed.NothingElseChanged(/*failed=*/true));
}

TEST(Scratch, TheDenseCopiesForAUsersKernelAreScratch) {
  struct Nothing : CpuKernel {
    uint32_t Compute(CpuKernelContext& /*ctx*/) override { return KERNEL_STATUS_OK; }
  };
  RegistCpuKernel("DoesNothing", [] { return std::make_shared<Nothing>(); });
  std::vector<float> x(2048), y(2048);
  const std::vector<InputTensor> inputs = {{x.data(), {1024}, {2}}};
  const std::vector<OutputTensor> outputs = {{y.data(), {1024}, {2}}};
  WatchedMemory memory;
  size_t bound = 0;
  ASSERT_EQ(ScratchBound({}, "DoesNothing", inputs, outputs, {}, &bound), KERNEL_STATUS_OK);
  EXPECT_EQ(bound, 8192U);
  EXPECT_EQ(RunOpWith({nullptr, &memory, bound}, "DoesNothing", inputs, outputs), KERNEL_STATUS_OK);
  EXPECT_EQ(memory.peak, bound);
  EXPECT_EQ(RunOpWith({nullptr, &memory, bound - 1}, "DoesNothing", inputs, outputs), KERNEL_STATUS_INNER_ERROR);
  EXPECT_EQ(LastErrorMessage(),
            "DoesNothing: out of memory: the call needs 8192 bytes of scratch, but the limit is 8191");
}

TEST(Scratch, ABoundNeedsKnownDimsAndAPlaceToGo) {
  const std::vector<InputTensor> inputs = {{DT_FLOAT, nullptr, {}}, {DT_FLOAT, nullptr, {}}, {DT_INT32, nullptr, {}}};
  size_t bound = 7;
  EXPECT_EQ(ScratchBound({}, ops::kLinSpace, inputs, {{DT_FLOAT, nullptr, {-1}}}, {}, &bound),
            KERNEL_STATUS_PARAM_INVALID);
  EXPECT_EQ(LastErrorMessage(), "LinSpace: output has shape [-1], but its dims must be known to bound the scratch");
  EXPECT_EQ(bound, 7U);
  EXPECT_EQ(ScratchBound({}, ops::kLinSpace, inputs, {{DT_FLOAT, nullptr, {5}}}, {}, nullptr),
            KERNEL_STATUS_PARAM_INVALID);
}

}  // namespace
}  // namespace aicpu::test
