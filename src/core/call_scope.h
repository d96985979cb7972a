// The boundary of a call: where exceptions become statuses, and where the first error message is kept.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "aicpu/errors.h"
#include "aicpu/status.h"
#include "base/text.h"
#include "platform/cancellation.h"
#include "threads/thread_state.h"

namespace aicpu::lib_impl {

// Ends the call. The boundary puts the op's name before the message, and turns the kind into a status.
[[noreturn, gnu::cold]] void Fail(ErrorKind kind, std::initializer_list<Part> message);
// As Fail, for bad input.
[[noreturn, gnu::cold]] void Refuse(std::initializer_list<Part> message);

// One running call. Its shards share it, whichever threads they are on.
class CallScope {
 public:
  CallScope(ThreadState& thread, std::string_view name)
      : thread_(thread), name_(name), outer_(std::exchange(thread.role.call, this)) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { thread_.role.call = outer_; }

  // The call that this thread works for, or null.
  static CallScope* Current() { return CurrentRole().call; }

  std::string_view name() const { return name_; }

  // Keeps `message` and its kind if it is the call's first.
  void Keep(std::string_view message, ErrorKind kind) noexcept;

  // From a catch block: reports the exception. The call now fails, even if its kernel goes on to return OK.
  [[gnu::cold]] uint32_t Absorb() noexcept;

  // Whether the call succeeds if its kernel returns `status`.
  bool Succeeds(uint32_t status) const { return status == KERNEL_STATUS_OK && absorbed_.load() == ErrorKind::kNone; }

  // Returns the call's status. After a failure, it hands the message to this thread and to any enclosing call.
  uint32_t Finish(uint32_t status) noexcept { return Succeeds(status) ? status : Publish(status); }

 private:
  [[gnu::cold]] uint32_t Publish(uint32_t status) noexcept;
  void Report(std::initializer_list<Part> cause, ErrorKind kind) noexcept;

  ThreadState& thread_;
  std::string_view name_;
  CallScope* outer_;
  std::atomic<ErrorKind> absorbed_{ErrorKind::kNone};
  std::atomic<bool> has_message_{false};
  std::string message_;
  ErrorKind message_kind_ = ErrorKind::kOther;
};

// Runs `body`, which returns a status, as a call named `name`.
template <typename Body>
uint32_t Guarded(std::string_view name, const Body& body) noexcept {
  ThreadState* thread = ThreadState::Get();
  if (thread == nullptr) return KERNEL_STATUS_INNER_ERROR;
  CallScope scope(*thread, name);
  std::optional<CancellationDeferred> deferred;
  try {
    return scope.Finish(body());
  } catch (...) {
    deferred.emplace();  // the exception's what() and destructor may be a user's
    return scope.Finish(scope.Absorb());
  }
}

// Lives while a user's work is split into shards. Unlike a built-in op's, those may block, throw, report errors and
// split again.
class UsersWork {
 public:
  UsersWork() : role_(ThreadState::Get(), {CurrentRole().call, /*splits_users_work=*/true, CurrentRole().in_shard}) {}

 private:
  CancellationDeferred deferred_;
  RoleTaken role_;
};

}  // namespace aicpu::lib_impl
