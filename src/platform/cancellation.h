#pragma once

#include <pthread.h>

namespace aicpu::lib_impl {

// While this lives, pthread_cancel on this thread stays pending. Acting on it unwinds the stack, which would abort at
// a noexcept entry point, or leave other threads working on a dead frame. It costs too much for every small call, so
// it surrounds only what can reach a cancellation point: waits, files and users' code.
class CancellationDeferred {
 public:
  CancellationDeferred() : before_(Exchange(PTHREAD_CANCEL_DISABLE)) {}
  CancellationDeferred(const CancellationDeferred&) = delete;
  CancellationDeferred& operator=(const CancellationDeferred&) = delete;
  ~CancellationDeferred() { Exchange(before_); }

 private:
  static int Exchange(int state) {
    int before = PTHREAD_CANCEL_ENABLE;
    pthread_setcancelstate(state, &before);
    return before;
  }

  int before_;
};

}  // namespace aicpu::lib_impl
