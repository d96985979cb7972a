// Every strategy, and its refusal, runs on a thread with a stack of 32 KiB.
#include <ucontext.h>

#include <algorithm>

#include "support/forcing.h"

namespace aicpu::test {
namespace {

// The rest is for the thread's own record, and for the caller's frames, such as Python's.
constexpr size_t kStackForTheLibrary = 22 << 10;

// Runs `body` on a stack of its own, and returns how much of that it used.
size_t StackUsedBy(const std::function<void()>& body) {
  static const std::function<void()>* running = nullptr;
  running = &body;
  const GuardedBuffer stack(1 << 17, 64, GuardedBuffer::Placement::kAtStart);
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
  size_t most = 0;
  const auto expect_to_fit = [&](const ViewedCall& viewed, const std::string& /*strategy*/) {
    uint32_t status = ~0U;
    const size_t used = StackUsedBy([&] { status = viewed.Run(); });
    EXPECT_LE(status, KERNEL_STATUS_PARAM_INVALID);
    EXPECT_LE(used, kStackForTheLibrary);
    most = std::max(most, used);
  };
  Setting{kTiny, 7}.Apply();
  ForRandomCalls(random, 25, 50000, [&](Case call, const std::vector<Value>& expected) {
    for (Layouts layouts : {Layouts::kDense, Layouts::kRandom}) {
      ForEachStrategy(random, layouts, call, expected, expect_to_fit);
    }
    Value& values = call.inputs[call.op == ops::kScatterElements || call.op == ops::kRepeatInterleave ? 1 : 0];
    if (values.size() == 0 || !IsOneOf(values.dtype, kIndexTypes)) return;
    values.SetInt(0, INT32_MIN);
    expect_to_fit(ViewedCall(random, Layouts::kRandom, call, expected), "");
  });
  RecordProperty("most_stack_bytes", static_cast<int>(most));
}

}  // namespace
}  // namespace aicpu::test
