#include <condition_variable>
#include <mutex>

#include "aicpu/cann/async_cpu_kernel.h"

namespace aicpu {
namespace {

class Event {
 public:
  void Raise() {
    const std::lock_guard lock(mutex_);
    raised_ = true;
    changed_.notify_one();
  }

  void Wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return raised_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool raised_ = false;
};

// Destroying the callback's last copy raises the event too, so a kernel that never calls it does not hang its caller.
AsyncCpuKernel::DoneCallback CallbackFor(const std::shared_ptr<Event>& event) {
  const std::shared_ptr<Event> raiser(event.get(), [event](Event* /*same*/) { event->Raise(); });
  return [raiser](uint32_t /*status*/) { raiser->Raise(); };
}

}  // namespace

uint32_t AsyncCpuKernel::Compute(CpuKernelContext& ctx) {
  const auto done = std::make_shared<Event>();
  const uint32_t status = ComputeAsync(ctx, CallbackFor(done));
  done->Wait();
  return status;
}

}  // namespace aicpu
