#include "core/call_scope.h"

#include <pthread.h>

#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "threads/thread_state.h"

namespace aicpu {
namespace lib_impl {
namespace {

constexpr const char* kOutOfMemory = "out of memory";

struct Failure {
  uint32_t status;
  std::string message;
};

// This thread's last message. A pthread key owns the text, because a thread_local string would be gone by the time
// that a static destructor runs an op.
class LastError {
 public:
  static std::string Get() {
    if (text_lost_) return kOutOfMemory;
    const auto* text = static_cast<const std::string*>(pthread_getspecific(Key()));
    return text != nullptr ? *text : std::string();
  }

  static void Set(std::string_view message) noexcept {
    text_lost_ = true;
    try {
      void* previous = pthread_getspecific(Key());
      auto text = std::make_unique<std::string>(message);
      if (pthread_setspecific(Key(), text.get()) != 0) return;
      static_cast<void>(text.release());
      Delete(previous);
      text_lost_ = false;
    } catch (const std::bad_alloc&) {
      // Get() says so.
    }
  }

 private:
  static void Delete(void* text) { delete static_cast<std::string*>(text); }

  static pthread_key_t Key() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_key_t key = ~pthread_key_t{0};  // no valid key, should creation fail
    pthread_once(&once, [] { pthread_key_create(&key, Delete); });
    return key;
  }

  static inline thread_local bool text_lost_ = false;
};

}  // namespace

void Refuse(std::initializer_list<Part> message) { throw Failure{KERNEL_STATUS_PARAM_INVALID, Text(message)}; }
void Fail(std::initializer_list<Part> message) { throw Failure{KERNEL_STATUS_INNER_ERROR, Text(message)}; }

CallScope* CallScope::Current() { return this_thread.call; }
CallScope* CallScope::Enter(CallScope* scope) { return std::exchange(this_thread.call, scope); }

void CallScope::Keep(std::string_view message) noexcept {
  if (message.empty() || has_message_.exchange(true)) return;
  try {
    message_ = message;
  } catch (const std::bad_alloc&) {
    message_ = kOutOfMemory;  // short enough to need no allocation
  }
}

uint32_t CallScope::Absorb() noexcept {
  uint32_t status = KERNEL_STATUS_INNER_ERROR;
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      ReportError(Text({name_, ": ", failure.message}));
      status = failure.status;
    } catch (const std::bad_alloc&) {
      ReportError(Text({name_, ": ", kOutOfMemory}));
    } catch (const std::exception& exception) {
      ReportError(Text({name_, ": ", exception.what()}));
    } catch (...) {
      ReportError(Text({name_, ": an exception that is no std::exception was thrown"}));
    }
  } catch (const std::bad_alloc&) {
    ReportError(kOutOfMemory);
  }
  absorbed_.store(status, std::memory_order_relaxed);
  return status;
}

void CallScope::Publish(uint32_t status) noexcept {
  try {
    if (!has_message_) ReportError(Text({name_, ": failed with status ", int64_t{status}, " and gave no message"}));
  } catch (const std::bad_alloc&) {
    ReportError(kOutOfMemory);
  }
  LastError::Set(message_);
  if (outer_ != nullptr) outer_->Keep(message_);
}

}  // namespace lib_impl

std::string LastErrorMessage() { return lib_impl::LastError::Get(); }

void ReportError(std::string_view message) noexcept {
  if (lib_impl::this_thread.call != nullptr) {
    lib_impl::this_thread.call->Keep(message);
  } else {
    lib_impl::LastError::Set(message);
  }
  WriteLog(LogLevel::kError, message);
}

}  // namespace aicpu
