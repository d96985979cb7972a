#include "turns.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid  // older glibc lacks the name
#endif

namespace aicpu_check {
namespace {

constexpr int kTurnSignal = SIGURG;  // a debugger passes it on without stopping
constexpr int kMostTurns = 12;
constexpr long kTurnNanoseconds = 10'000;
constexpr int kMostNaps = 200;  // the others may all be waiting for a lock that this shard holds

thread_local Turns* volatile own_turns = nullptr;

}  // namespace

Turns::Turns(Group& group) : group_(group) {
  struct sigaction action = {};
  action.sa_handler = OnTimer;
  action.sa_flags = SA_RESTART;
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kTurnSignal;
  event.sigev_notify_thread_id = gettid();
  has_timer_ = sigaction(kTurnSignal, &action, nullptr) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0;
  own_turns = this;
  if (has_timer_) StartTimer();
}

Turns::~Turns() {
  own_turns = nullptr;
  if (has_timer_) timer_delete(timer_);
  --group_.unfinished;
  ++group_.stops;
}

// Each turn is longer, as the first may be over before the thread is back in the kernel's code.
void Turns::StartTimer() {
  const itimerspec once = {{}, {0, ++turn_ * kTurnNanoseconds}};
  timer_settime(timer_, 0, &once, nullptr);
}

void Turns::OnTimer(int /*signal*/) {
  Turns* const turns = own_turns;
  if (turns == nullptr) return;
  const int saved_errno = errno;
  Group& group = turns->group_;
  const int stop = ++group.stops;
  const timespec nap = {0, kTurnNanoseconds};
  for (int i = 0; i < kMostNaps && group.stops == stop && group.unfinished > 1; ++i) nanosleep(&nap, nullptr);
  if (turns->turn_ < kMostTurns) turns->StartTimer();
  errno = saved_errno;
}

}  // namespace aicpu_check
