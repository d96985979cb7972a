#include "aicpu/cann/lib_impl/log_message.h"

#include <exception>
#include <string_view>

#include "aicpu/errors.h"
#include "aicpu/logging.h"
#include "safe_printf.h"

namespace aicpu::lib_impl {
namespace {

// Severity mirrors LogLevel, whose name kernels must not see.
constexpr LogLevel LevelOf(Severity severity) { return static_cast<LogLevel>(severity); }
static_assert(LevelOf(Severity::kDebug) == LogLevel::kDebug && LevelOf(Severity::kInfo) == LogLevel::kInfo &&
              LevelOf(Severity::kWarning) == LogLevel::kWarning && LevelOf(Severity::kError) == LogLevel::kError);

void Deliver(Severity severity, std::string_view message) {
  if (severity == Severity::kError) {
    ReportError(message);
  } else {
    WriteLog(LevelOf(severity), message);
  }
}

}  // namespace

bool IsLogged(Severity severity) noexcept { return IsLogEnabled(LevelOf(severity)); }

void Logger::Write(const char* format, std::initializer_list<LogArgument> arguments) const noexcept {
  if (format == nullptr || *format == '\0') return Deliver(severity, fallback);
  try {
    Deliver(severity, SafePrintf(format, arguments));
  } catch (const std::exception&) {
    Deliver(severity, format);  // out of memory: the format alone still says what went wrong
  }
}

}  // namespace aicpu::lib_impl
