// What lies behind a failed status.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "aicpu/export.h"

namespace aicpu {

enum class ErrorKind {
  kNone,         // no call has failed on this thread
  kBadInput,     // the status is KERNEL_STATUS_PARAM_INVALID
  kUnknownOp,    // no op has that name
  kUndeclared,   // the op lacks the shape rule or the proto that the call needs
  kOutOfMemory,  // memory ran out, or no plan fits the limit on scratch
  kOther,        // an exception, or a status of the kernel's own
};

// The cause of this thread's last failed call. A call that succeeds leaves it alone. It has under 1,000 bytes.
AICPU_API std::string LastErrorMessage();
// The same with no copy. The text lasts until this thread's next failure.
AICPU_API const char* LastErrorText() noexcept;
AICPU_API ErrorKind LastErrorKind() noexcept;

// For a kernel, a shape rule or their shards on any thread: says why the call is about to fail. The first message in
// a call is kept, and all are logged. Outside a call, it sets this thread's last message.
AICPU_API void ReportError(std::string_view message) noexcept;

// For a wrapper that finds a fault itself: fails as a call of `op` would, and returns the status for that kind.
AICPU_API uint32_t ReportFailure(std::string_view op, ErrorKind kind, std::string_view cause) noexcept;

}  // namespace aicpu
