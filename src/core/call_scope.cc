#include "core/call_scope.h"

#include <exception>
#include <new>

#include "aicpu/logging.h"

namespace aicpu {
namespace lib_impl {
namespace {

// A message is the call's name and a cause. Each has its own room, so that a long name cannot crowd the cause out.
constexpr size_t kLongestName = 128;
constexpr size_t kLongestCause = kLongestMessage - kLongestName - std::string_view(": ").size();

struct Failure {
  ErrorKind kind;
  std::string message;
};

uint32_t StatusOf(ErrorKind kind) {
  return kind == ErrorKind::kBadInput ? KERNEL_STATUS_PARAM_INVALID : KERNEL_STATUS_INNER_ERROR;
}

void Store(std::string_view message, std::string& place) noexcept {
  try {
    place = Abridged(message);
  } catch (const std::bad_alloc&) {
    place = kOutOfMemory;
  }
}

}  // namespace

void Fail(ErrorKind kind, std::initializer_list<Part> message) {
  throw Failure{kind, AbridgedText(message, kLongestCause)};
}

void Refuse(std::initializer_list<Part> message) { Fail(ErrorKind::kBadInput, message); }

void CallScope::Keep(std::string_view message, ErrorKind kind) noexcept {
  if (message.empty() || has_message_.exchange(true)) return;
  Store(message, message_);
  message_kind_ = kind;
}

void CallScope::Report(std::initializer_list<Part> cause, ErrorKind kind) noexcept {
  std::string message = kOutOfMemory;
  try {
    message = Text({Abridged(name_, kLongestName), ": ", AbridgedText(cause, kLongestCause)});
  } catch (const std::bad_alloc&) {
    // The message then says just that.
  }
  Keep(message, kind);
  WriteLog(LogLevel::kError, message);
}

uint32_t CallScope::Absorb() noexcept {
  ErrorKind kind = ErrorKind::kOther;
  try {
    throw;
  } catch (const Failure& failure) {
    kind = failure.kind;
    Report({failure.message}, kind);
  } catch (const std::bad_alloc&) {
    kind = ErrorKind::kOutOfMemory;
    Report({kOutOfMemory}, kind);
  } catch (const std::exception& exception) {
    Report({exception.what()}, kind);
  } catch (...) {
    Report({"an exception that is no std::exception was thrown"}, kind);
  }
  absorbed_ = kind;
  return StatusOf(kind);
}

uint32_t CallScope::Publish(uint32_t status) noexcept {
  if (status == KERNEL_STATUS_OK) status = StatusOf(absorbed_);
  if (!has_message_) Report({"failed with status ", int64_t{status}, " and gave no message"}, ErrorKind::kOther);
  ErrorKind kind = absorbed_ != ErrorKind::kNone ? absorbed_.load() : message_kind_;
  // A kernel may answer a failure within it with a status of its own.
  if (StatusOf(kind) != status) kind = status == KERNEL_STATUS_PARAM_INVALID ? ErrorKind::kBadInput : ErrorKind::kOther;
  if (outer_ != nullptr) outer_->Keep(message_, kind);
  thread_.last_error.swap(message_);
  thread_.last_error_kind = kind;
  return status;
}

}  // namespace lib_impl

using lib_impl::ThreadState;

const char* LastErrorText() noexcept {
  const ThreadState* thread = ThreadState::Get();
  return thread != nullptr ? thread->last_error.c_str() : lib_impl::kOutOfMemory;
}

std::string LastErrorMessage() {
  const ThreadState* thread = ThreadState::Get();
  return thread != nullptr ? thread->last_error : lib_impl::kOutOfMemory;
}

ErrorKind LastErrorKind() noexcept {
  const ThreadState* thread = ThreadState::Get();
  return thread != nullptr ? thread->last_error_kind : ErrorKind::kOutOfMemory;
}

void ReportError(std::string_view message) noexcept {
  ThreadState* thread = ThreadState::Get();
  if (thread == nullptr) return;
  if (thread->role.call != nullptr) {
    thread->role.call->Keep(message, ErrorKind::kOther);
  } else {
    lib_impl::Store(message, thread->last_error);
    thread->last_error_kind = ErrorKind::kOther;
  }
  WriteLog(LogLevel::kError, message);
}

uint32_t ReportFailure(std::string_view op, ErrorKind kind, std::string_view cause) noexcept {
  if (kind == ErrorKind::kNone) kind = ErrorKind::kOther;
  return lib_impl::Guarded(op, [&]() -> uint32_t { lib_impl::Fail(kind, {cause}); });
}

}  // namespace aicpu
