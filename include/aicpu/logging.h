// With no sink and no AICPU_LOG_LEVEL, the library prints nothing.
#pragma once

#include <functional>
#include <string_view>

#include "aicpu/export.h"

namespace aicpu {

enum class LogLevel { kDebug, kInfo, kWarning, kError, kOff };

// Sends messages of `level` and above to `sink`, which several threads may call at once. An empty sink restores the
// default: standard error, at the level in AICPU_LOG_LEVEL (debug, info, warning, error or off).
AICPU_API void SetLogSink(LogLevel level, std::function<void(LogLevel, std::string_view)> sink);

// For kernels. Report a failure with ReportError instead, which logs it too. A long message loses its middle.
AICPU_API bool IsLogEnabled(LogLevel level) noexcept;
AICPU_API void WriteLog(LogLevel level, std::string_view message) noexcept;

}  // namespace aicpu
