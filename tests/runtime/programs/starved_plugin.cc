// The cases of starving_host.cc. While `starving` is set, only the main thread can allocate.
#include <atomic>
#include <new>
#include <thread>
#include <vector>

#include "aicpu/aicpu.h"

namespace aicpu {
namespace {

struct NewThreads : Executor {
  int NumThreads() const override { return 3; }
  void Run(int tasks, const std::function<void(int)>& task) override {
    for (int i = 0; i < tasks; ++i) std::thread(task, i).join();
  }
};

bool RanOutOfMemory(uint32_t status) {
  return status == KERNEL_STATUS_INNER_ERROR && LastErrorMessage() == "out of memory";
}

}  // namespace

extern "C" bool FirstCall(std::atomic<bool>& starving) {
  const CpuKernelContext ctx(HOST);
  bool right = false;
  starving = true;
  std::thread([&] {
    ReportError("a message that does not fit in a string");
    right = RanOutOfMemory(RunOp("Missing", {}, {})) &&
            RanOutOfMemory(CpuKernelUtils::ParallelFor(ctx, 1, 1, [](int64_t, int64_t) { throw std::bad_alloc(); }));
    starving = false;
    right =
        right && LastErrorMessage() == "out of memory" && RunOp(ops::kLinSpace, {}, {}) == KERNEL_STATUS_PARAM_INVALID;
  }).join();
  return right;
}

extern "C" bool FirstThrow(std::atomic<bool>& starving) {
  bool right = false;
  std::thread([&] {
    const int32_t x = 0;
    int32_t y = 1;
    right = RunOp(ops::kInvertPermutation, {{&x, {1}}}, {{&y, {1}}}) == KERNEL_STATUS_OK;
    starving = true;
    right = right && RanOutOfMemory(RunOp("Missing", {}, {}));
  }).join();
  return right;
}

extern "C" bool BuiltinShards(std::atomic<bool>& starving) {
  const int64_t start = 1;
  const int64_t count = 1 << 20;
  NewThreads new_threads;
  SetNumThreads(3);
  starving = true;
  for (Executor* executor : std::initializer_list<Executor*>{nullptr, &new_threads}) {
    std::vector<int64_t> y(count);
    if (RunOp(ops::kLinSpace, {{&start, {}}, {&count, {}}, {&count, {}}}, {{y.data(), {count}}}, {}, executor) != 0) {
      return false;
    }
    for (int64_t i = 0; i < count; ++i) {
      if (y[i] != start + i) return false;
    }
  }
  return true;
}

extern "C" bool UsersShards(std::atomic<bool>& starving) {
  NewThreads new_threads;
  CpuKernelContext ctx(HOST);
  SetNumThreads(3);
  starving = true;
  for (Executor* executor : std::initializer_list<Executor*>{nullptr, &new_threads}) {
    ctx.SetExecutor(executor);
    std::atomic<size_t> covered{0};
    const uint32_t status = CpuKernelUtils::ParallelFor(ctx, 24, 1, [&](int64_t begin, int64_t end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));  // so that workers come
      covered += std::vector<char>(end - begin).size();
    });
    if (status != KERNEL_STATUS_OK || covered != 24) return false;
  }
  return true;
}

}  // namespace aicpu
