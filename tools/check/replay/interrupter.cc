#include "replay/interrupter.h"

#include <cerrno>
#include <csignal>

#include "replay/signals.h"

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid  // older glibc lacks the name
#endif

namespace aicpu_check {
namespace {

constexpr int kInterruptSignal = SIGURG;  // a debugger passes it on without stopping
constexpr int kMaxInterrupts = 12;
constexpr long kStepNanoseconds = 10'000;
constexpr int kMaxNaps = 200;  // the other shards may all be waiting for a lock that this shard holds

thread_local Interrupter* volatile threads_interrupter = nullptr;

}  // namespace

Interrupter::Interrupter(Group& group) : group_(group) {
  struct sigaction action = {};
  action.sa_handler = OnTimer;
  action.sa_flags = SA_RESTART;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kInterruptSignal;
  event.sigev_notify_thread_id = ThreadId();
  has_timer_ =
      sigaction(kInterruptSignal, &action, nullptr) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  threads_interrupter = this;
  if (has_timer_) StartTimer();
}

Interrupter::~Interrupter() {
  threads_interrupter = nullptr;
  if (has_timer_) timer_delete(timer_);
  --group_.unfinished;
  ++group_.stops;
}

// Each interval is longer than the last, as a short one may be over before the thread is back in the kernel's code.
void Interrupter::StartTimer() {
  const itimerspec once = {{}, {0, ++interrupts_ * kStepNanoseconds}};
  timer_settime(timer_, 0, &once, nullptr);
}

void Interrupter::OnTimer(int /*signal*/) {
  Interrupter* const interrupter = threads_interrupter;
  if (interrupter == nullptr) return;
  const int saved_errno = errno;
  Group& group = interrupter->group_;
  const int stop = ++group.stops;
  const timespec nap = {0, kStepNanoseconds};
  for (int i = 0; i < kMaxNaps && group.stops == stop && group.unfinished > 1; ++i) nanosleep(&nap, nullptr);
  if (interrupter->interrupts_ < kMaxInterrupts) interrupter->StartTimer();
  errno = saved_errno;
}

}  // namespace aicpu_check
