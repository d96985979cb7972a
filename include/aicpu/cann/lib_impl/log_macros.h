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
    AICPU_CHECK_FORMAT(__VA_ARGS__)                                                            \
    (::aicpu::lib_impl::Logger{::aicpu::lib_impl::Severity::severity, fallback})(__VA_ARGS__); \
  } while (false)

// A mismatch may only warn. Clang makes an error of an object such as a std::string, and its pragma can only turn that
// off, which is safe as the call never runs.
// clang-format off
#ifdef __clang__
#define AICPU_CHECK_FORMAT(...)                             \
  _Pragma("clang diagnostic push")                          \
  _Pragma("clang diagnostic ignored \"-Wnon-pod-varargs\"") \
  if (false) ::aicpu::lib_impl::CheckFormat(__VA_ARGS__);   \
  _Pragma("clang diagnostic pop")
#else
#define AICPU_CHECK_FORMAT(...) if (false) ::aicpu::lib_impl::CheckFormat(__VA_ARGS__);
#endif
// clang-format on
