// The message behind a failed status.
#pragma once

#include <string>
#include <string_view>

#include "aicpu/export.h"

namespace aicpu {

// The cause of this thread's last failed call. A call that succeeds leaves it alone. It has under 1,000 bytes.
AICPU_API std::string LastErrorMessage();

// For a kernel, a shape rule or their shards on any thread: says why the call is about to fail. The first message in
// a call is kept, and all are logged. Outside a call, it sets this thread's last message.
AICPU_API void ReportError(std::string_view message) noexcept;

}  // namespace aicpu
