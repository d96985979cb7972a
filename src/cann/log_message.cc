#include "aicpu/cann/lib_impl/log_message.h"

#include <exception>
#include <string_view>

#include "aicpu/cann/lib_impl/inference_log.h"
#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "safe_printf.h"

namespace aicpu::lib_impl {
namespace {

// Severity mirrors LogLevel, whose name kernels must not see.
constexpr LogLevel LevelOf(Severity severity) { return static_cast<LogLevel>(severity); }
static_assert(LevelOf(Severity::kDebug) == LogLevel::kDebug && LevelOf(Severity::kInfo) == LogLevel::kInfo &&
              LevelOf(Severity::kWarning) == LogLevel::kWarning && LevelOf(Severity::kError) == LogLevel::kError);

bool IsEmpty(const char* text) { return text == nullptr || *text == '\0'; }

void Deliver(Severity severity, std::string_view message) {
  if (severity == Severity::kError) {
    ReportError(message);
  } else {
    WriteLog(LevelOf(severity), message);
  }
}

}  // namespace

bool IsLogged(Severity severity) noexcept { return IsLogEnabled(LevelOf(severity)); }

void WriteFor(Severity severity, Subject who, const char* format,
              std::initializer_list<LogArgument> arguments) noexcept {
  if (severity != Severity::kError && !IsLogged(severity)) return;
  const std::string_view name = who.name != nullptr ? who.name : "";
  if (IsEmpty(format)) return Deliver(severity, name);
  try {
    Deliver(severity, std::string(name) + (name.empty() ? "" : ": ") + SafePrintf(format, arguments));
  } catch (const std::exception&) {
    Deliver(severity, format);  // out of memory: the format alone still says what went wrong
  }
}

void Logger::Write(const char* format, std::initializer_list<LogArgument> arguments) const noexcept {
  WriteFor(severity, IsEmpty(format) ? fallback : nullptr, format, arguments);
}

}  // namespace aicpu::lib_impl
