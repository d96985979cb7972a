// The boundary of a call: where exceptions become statuses, and where the first error message is kept.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "aicpu/status.h"
#include "base/text.h"

namespace aicpu::lib_impl {

// Ends the call with KERNEL_STATUS_PARAM_INVALID. The boundary puts the op's name before the message.
[[noreturn, gnu::cold]] void Refuse(std::initializer_list<Part> message);
// The same, with KERNEL_STATUS_INNER_ERROR.
[[noreturn, gnu::cold]] void Fail(std::initializer_list<Part> message);

// One running call. Its shards share it, whichever threads they are on.
class CallScope {
 public:
  explicit CallScope(std::string_view name) : name_(name), outer_(Enter(this)) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() { Enter(outer_); }

  // The call that this thread works for, or null.
  static CallScope* Current();
  // Makes `scope` current, and returns the one that was.
  static CallScope* Enter(CallScope* scope);

  std::string_view name() const { return name_; }

  // Keeps `message` if it is the call's first.
  void Keep(std::string_view message) noexcept;

  // From a catch block: reports the exception. The call now fails, even if its kernel goes on to return OK.
  [[gnu::cold]] uint32_t Absorb() noexcept;

  // Returns the call's status. After a failure, it hands the message to this thread and to any enclosing call.
  uint32_t Finish(uint32_t status) noexcept {
    if (status == KERNEL_STATUS_OK) status = absorbed_.load(std::memory_order_relaxed);
    if (status != KERNEL_STATUS_OK) Publish(status);
    return status;
  }

 private:
  [[gnu::cold]] void Publish(uint32_t status) noexcept;

  std::string_view name_;
  CallScope* outer_;
  std::atomic<uint32_t> absorbed_{KERNEL_STATUS_OK};
  std::atomic<bool> has_message_{false};
  std::string message_;
};

// Runs `body`, which returns a status, as a call named `name`.
template <typename Body>
uint32_t Guarded(std::string_view name, const Body& body) noexcept {
  CallScope scope(name);
  try {
    return scope.Finish(body());
  } catch (...) {
    return scope.Finish(scope.Absorb());
  }
}

}  // namespace aicpu::lib_impl
