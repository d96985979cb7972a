// What the library keeps for each thread.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "aicpu/errors.h"

namespace aicpu::lib_impl {

class CallScope;

// Whom a thread works for. A user's shard takes its caller's role along, whichever thread it runs on.
struct Role {
  CallScope* call = nullptr;
  bool splits_users_work = false;
  bool in_shard = false;
};

inline constexpr const char* kOutOfMemory = "out of memory";  // short enough for a string to hold without allocating

// A pthread key owns each thread's state. A thread_local would be gone by the time that a static destructor runs an op,
// and after dlopen its first touch allocates, and aborts if it cannot. Initial-exec storage would make dlopen fail once
// other libraries have used up the room for it.
class ThreadState {
 public:
  // Null if this thread has none yet, and there is no memory for one. The thread must then not throw.
  static ThreadState* Get() noexcept {
    void* held = pthread_getspecific(key_.load(std::memory_order_acquire));
    return reinterpret_cast<uintptr_t>(held) > kStarved ? static_cast<ThreadState*>(held) : Create();
  }

  Role role;
  bool in_log_sink = false;
  std::string last_error;
  ErrorKind last_error_kind = ErrorKind::kNone;

 private:
  static constexpr uintptr_t kStarved = 1;  // what the key holds if there was no memory for a state

  [[gnu::cold]] static ThreadState* Create() noexcept;
  [[gnu::constructor]] static void CreateKey();

  static inline std::atomic<pthread_key_t> key_{~pthread_key_t{0}};  // an invalid key holds null
};

// Gives a thread a role, and puts its own back afterwards. It does nothing for a null `thread`.
class RoleTaken {
 public:
  RoleTaken(ThreadState* thread, Role role) : thread_(thread) {
    if (thread_ != nullptr) own_ = std::exchange(thread_->role, role);
  }
  RoleTaken(const RoleTaken&) = delete;
  RoleTaken& operator=(const RoleTaken&) = delete;
  ~RoleTaken() {
    if (thread_ != nullptr) thread_->role = own_;
  }

 private:
  ThreadState* thread_;
  Role own_;
};

inline Role CurrentRole() {
  const ThreadState* thread = ThreadState::Get();
  return thread != nullptr ? thread->role : Role();
}

}  // namespace aicpu::lib_impl
