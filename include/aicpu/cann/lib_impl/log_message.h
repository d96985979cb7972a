// What the log and check macros call. Real kernels have arguments that mismatch their format, and every error is
// formatted, so arguments travel with their types and never through C's varargs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

#include "aicpu/export.h"

namespace aicpu::lib_impl {

enum class Severity { kDebug, kInfo, kWarning, kError };

struct LogArgument {
  enum class Kind { kSigned, kUnsigned, kReal, kText, kPointer, kUnprintable };

  Kind kind = Kind::kUnprintable;
  size_t size = 0;  // of an integer, after promotion
  uint64_t integer = 0;
  long double real = 0;
  const void* pointer = nullptr;
};

template <typename T>
LogArgument ToLogArgument(const T& value) {
  using Kind = LogArgument::Kind;
  LogArgument argument;
  if constexpr (std::is_enum_v<T>) {
    argument = ToLogArgument(static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_integral_v<T>) {
    argument.kind = std::is_signed_v<T> ? Kind::kSigned : Kind::kUnsigned;
    argument.size = sizeof(decltype(+value));
    argument.integer = static_cast<uint64_t>(+value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    argument = ToLogArgument(value.c_str());
  } else if constexpr (std::is_convertible_v<T, const void*>) {
    constexpr bool kIsText = std::is_convertible_v<T, const char*> || std::is_convertible_v<T, const signed char*> ||
                             std::is_convertible_v<T, const unsigned char*>;
    argument.kind = kIsText ? Kind::kText : Kind::kPointer;
    argument.pointer = value;
  } else if constexpr (std::is_convertible_v<T, long double>) {  // Eigen's half types too
    argument.kind = Kind::kReal;
    argument.real = value;
  }
  return argument;
}

AICPU_API bool IsLogged(Severity severity) noexcept;

// Logs one message. An error is also reported as the cause of the running call's failure.
struct Logger {
  // By value, as printf takes them: a reference would need a definition of each static const member that is logged.
  template <typename... Args>
  void operator()(const char* format = "", Args... args) const noexcept {  // NOLINT(performance-*)
    Write(format, {lib_impl::ToLogArgument(args)...});
  }

  [[gnu::cold]] AICPU_API void Write(const char* format, std::initializer_list<LogArgument> arguments) const noexcept;

  Severity severity;
  const char* fallback;  // stands in for an empty message
};

// Never called: the compiler checks a format against its arguments here.
[[gnu::format(printf, 1, 2)]] inline void CheckFormat(const char* /*format*/, ...) {}  // NOLINT(cert-dcl50-cpp)
inline void CheckFormat() {}

}  // namespace aicpu::lib_impl
