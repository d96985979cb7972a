// KERNEL_LOG_ERROR(format, ...) and its kin take printf's formats.
#pragma once

#include "aicpu/cann/lib_impl/log_message.h"

// The arguments of a disabled level are not evaluated.
#define KERNEL_LOG_DEBUG(...) AICPU_LOG_IF_ENABLED(kDebug, __VA_ARGS__)
#define KERNEL_LOG_INFO(...) AICPU_LOG_IF_ENABLED(kInfo, __VA_ARGS__)
#define KERNEL_LOG_EVENT(...) AICPU_LOG_IF_ENABLED(kInfo, __VA_ARGS__)
#define KERNEL_LOG_WARN(...) AICPU_LOG_IF_ENABLED(kWarning, __VA_ARGS__)
// Works with logging off too: a call's first error is what LastErrorMessage() returns if the call fails.
#define KERNEL_LOG_ERROR(...) AICPU_LOG_MESSAGE(kError, "", __VA_ARGS__)

#define AICPU_LOG_IF_ENABLED(severity, ...)                                   \
  do {                                                                        \
    if (::aicpu::lib_impl::IsLogged(::aicpu::lib_impl::Severity::severity)) { \
      AICPU_LOG_MESSAGE(severity, "", __VA_ARGS__);                           \
    }                                                                         \
  } while (false)

#define AICPU_LOG_MESSAGE(severity, fallback, ...)                                             \
  do {                                                                                         \
    if (false) ::aicpu::lib_impl::CheckFormat(__VA_ARGS__);                                    \
    (::aicpu::lib_impl::Logger{::aicpu::lib_impl::Severity::severity, fallback})(__VA_ARGS__); \
  } while (false)

// A mismatch may only warn, but Clang makes an error of a std::string given to %s. Inside a macro, the pragma does
// nothing.
#ifdef __clang__
#pragma clang diagnostic warning "-Wnon-pod-varargs"
#endif
