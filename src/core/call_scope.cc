#include "core/call_scope.h"

#include <exception>
#include <new>

#include "aicpu/errors.h"
#include "aicpu/lib_impl/binding.h"
#include "aicpu/logging.h"

namespace aicpu {
namespace lib_impl {
namespace {

// A message is the call's name and a cause. Each has its own room, so that a long name cannot crowd the cause out.
constexpr size_t kLongestName = 128;
constexpr size_t kLongestCause = kLongestMessage - kLongestName - std::string_view(": ").size();

struct Failure {
  uint32_t status;
  std::string message;
};

std::string Cause(std::initializer_list<Part> parts) { return AbridgedText(parts, kLongestCause); }

void Report(std::string_view name, std::initializer_list<Part> cause) {
  ReportError(Text({Abridged(name, kLongestName), ": ", Cause(cause)}));
}

void Store(std::string_view message, std::string& place) noexcept {
  try {
    place = Abridged(message);
  } catch (const std::bad_alloc&) {
    place = kOutOfMemory;
  }
}

}  // namespace

void Refuse(std::initializer_list<Part> message) { throw Failure{KERNEL_STATUS_PARAM_INVALID, Cause(message)}; }
void Fail(std::initializer_list<Part> message) { throw Failure{KERNEL_STATUS_INNER_ERROR, Cause(message)}; }

void CallScope::Keep(std::string_view message) noexcept {
  if (!message.empty() && !has_message_.exchange(true)) Store(message, message_);
}

uint32_t CallScope::Absorb() noexcept {
  uint32_t status = KERNEL_STATUS_INNER_ERROR;
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      Report(name_, {failure.message});
      status = failure.status;
    } catch (const std::bad_alloc&) {
      Report(name_, {kOutOfMemory});
    } catch (const std::exception& exception) {
      Report(name_, {exception.what()});
    } catch (...) {
      Report(name_, {"an exception that is no std::exception was thrown"});
    }
  } catch (const std::bad_alloc&) {
    ReportError(kOutOfMemory);
  }
  absorbed_.store(status, std::memory_order_relaxed);
  return status;
}

void CallScope::Publish(uint32_t status) noexcept {
  try {
    if (!has_message_) Report(name_, {"failed with status ", int64_t{status}, " and gave no message"});
  } catch (const std::bad_alloc&) {
    ReportError(kOutOfMemory);
  }
  if (outer_ != nullptr) outer_->Keep(message_);
  thread_.last_error.swap(message_);
}

const char* LastErrorText() noexcept {
  const ThreadState* thread = ThreadState::Get();
  return thread != nullptr ? thread->last_error.c_str() : kOutOfMemory;
}

}  // namespace lib_impl

std::string LastErrorMessage() {
  const lib_impl::ThreadState* thread = lib_impl::ThreadState::Get();
  return thread != nullptr ? thread->last_error : lib_impl::kOutOfMemory;
}

void ReportError(std::string_view message) noexcept {
  lib_impl::ThreadState* thread = lib_impl::ThreadState::Get();
  if (thread == nullptr) return;
  if (thread->role.call != nullptr) {
    thread->role.call->Keep(message);
  } else {
    lib_impl::Store(message, thread->last_error);
  }
  WriteLog(LogLevel::kError, message);
}

}  // namespace aicpu
