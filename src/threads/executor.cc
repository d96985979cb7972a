#include "threads/executor.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <new>
#include <thread>

#include "aicpu/logging.h"
#include "base/text.h"
#include "platform/cancellation.h"
#include "threads/sanitizer.h"

namespace aicpu::lib_impl {
namespace {

// Logs the exception that is being handled, so call it from a catch block.
void WarnOfException(const char* method) noexcept {
  const char* cause = "no std::exception";
  try {
    throw;
  } catch (const std::exception& exception) {
    cause = exception.what();
  } catch (...) {
    // It has no text.
  }
  try {
    WriteLog(LogLevel::kWarning, Text({"the executor's ", method, " threw, so the caller does the work: ", cause}));
  } catch (const std::bad_alloc&) {
    // The call goes on without the warning.
  }
}

// Stands between an executor and a task on the caller's stack. A Run that throws may leave tasks queued, which start
// at any later time, so gates are reused and never freed. A late task finds its gate shut, or helps a later call.
class Gate {
 public:
  // Takes a free gate or makes one, and lets so many tasks through it. Null if there is no memory for one.
  static Gate* Open(int tasks, const FunctionRef<int, int>& task) {
    Gate* gate = all_;
    while (gate != nullptr && gate->in_use_.exchange(true)) gate = gate->next_;
    if (gate == nullptr) {
      gate = new (std::nothrow) Gate;
      if (gate == nullptr) return nullptr;
      while (!all_.compare_exchange_weak(gate->next_, gate)) continue;
    }
    Acquired(&gate->in_use_);
    gate->task_ = &task;
    gate->tasks_ = tasks;
    gate->offers_ = tasks;
    return gate;
  }

  const std::function<void(int)>& entrance() const { return entrance_; }

  void Shut() {
    offers_ = 0;
    while (inside_ > 0) std::this_thread::sleep_for(std::chrono::microseconds(50));
    Acquired(&inside_);
    Released(&in_use_);
    in_use_ = false;
  }

 private:
  void Enter(int index) {
    ++inside_;
    int offers = offers_;
    while (offers > 0 && !offers_.compare_exchange_weak(offers, offers - 1)) continue;
    if (offers > 0) (*task_)(tasks_ - offers, index);
    Released(&inside_);
    --inside_;
  }

  static inline std::atomic<Gate*> all_{nullptr};

  const std::function<void(int)> entrance_ = [this](int index) { Enter(index); };
  Gate* next_ = nullptr;
  std::atomic<bool> in_use_{true};
  const FunctionRef<int, int>* task_ = nullptr;
  int tasks_ = 0;
  std::atomic<int> offers_{0};
  std::atomic<int> inside_{0};
};

}  // namespace

int ThreadsOf(const Executor& executor) {
  const CancellationDeferred deferred;
  try {
    return std::max(executor.NumThreads(), 1);
  } catch (...) {
    WarnOfException("NumThreads");
    return 1;
  }
}

void OfferTasks(Executor& executor, int tasks, FunctionRef<int, int> task) {
  Gate* gate = Gate::Open(tasks, task);
  if (gate == nullptr) return;
  try {
    executor.Run(tasks, gate->entrance());
  } catch (...) {
    WarnOfException("Run");
  }
  gate->Shut();
}

}  // namespace aicpu::lib_impl
