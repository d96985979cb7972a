// Every strategy, and its refusal, runs on a thread with a stack of 32 KiB.
#include <ucontext.h>

#include <algorithm>

#include "support/harness.h"
#include "support/reference.h"
#include "support/strategy_cases.h"

namespace aicpu::test {
namespace {

// The rest is for the thread's own record, and for the caller's frames, such as Python's.
constexpr size_t kStackForTheLibrary = 22 << 10;

// Runs `body` on a stack of its own, and returns how much of that it used.
size_t StackUsedBy(const std::function<void()>& body) {
  static const std::function<void()>* running = nullptr;
  running = &body;
  const GuardedBuffer stack(1 << 20, 64, GuardedBuffer::Placement::kAtStart);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stack.data(), 0, stack.size()};
  callee.uc_link = &caller;
  makecontext(
      &callee, [] { (*running)(); }, 0);
  swapcontext(&caller, &callee);
  uint8_t* const top = stack.data() + stack.size();
  return top - std::find_if(stack.data(), top, [](uint8_t byte) { return byte != GuardedBuffer::kPattern; });
}

TEST(Stack, IsEnoughForEveryStrategy) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizers make frames larger";
#endif
  Random random(1);
  std::set<std::string> seen;
  size_t most = 0;
  for (const StrategyCase& wanted : StrategyCases()) {
    if (!seen.insert(wanted.op + wanted.strategy).second && wanted.large) continue;
    SCOPED_TRACE(wanted.name);
    Setting{kZen, 7}.Apply();
    Case call = wanted.make(random);
    const std::vector<Value> expected = Reference(call).value();
    const auto expect = [&](uint32_t wanted_status, const auto& runner) {
      uint32_t status = ~0U;
      const size_t used = StackUsedBy([&] { status = runner.Run(); });
      EXPECT_EQ(status, wanted_status);
      EXPECT_LE(used, kStackForTheLibrary);
      most = std::max(most, used);
    };
    expect(KERNEL_STATUS_OK, Prepared(call, expected));
    if (!wanted.large)
      expect(KERNEL_STATUS_OK,
             ViewedCall(random, wanted.stepped ? Layouts::kStepped : Layouts::kRandom, call, expected));
    Value& values = *std::find_if(call.inputs.rbegin(), call.inputs.rend(),
                                  [](const Value& value) { return IsOneOf(value.dtype, kIndexTypes); });
    (call.op == ops::kScatterElements ? call.inputs[1] : values).SetInt(0, INT32_MIN);
    expect(KERNEL_STATUS_PARAM_INVALID, Prepared(call, expected));
  }
  RecordProperty("most_stack_bytes", static_cast<int>(most));
}

}  // namespace
}  // namespace aicpu::test
