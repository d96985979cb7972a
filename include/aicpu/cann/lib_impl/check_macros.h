// Checks that report an error and return from the enclosing function. With no message, they report their own text.
#pragma once

#include <cstdint>

#include "aicpu/cann/lib_impl/log_macros.h"

namespace aicpu::lib_impl {

// With CANN's test for overflow, which refuses a negative `a` with a positive `b`, and lets the reverse wrap.
template <typename Product>
bool AssignProduct(int64_t a, int64_t b, Product& product) {
  if (a != 0 && b != 0 && b >= INT64_MAX / a) return false;
  product = static_cast<Product>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  return true;
}

}  // namespace aicpu::lib_impl

// Kernels write most of these with and without a semicolon, so they are blocks, not do-while statements.
// `code` keeps its type, from which a lambda may deduce its own.
#define KERNEL_CHECK_FALSE(condition, code, ...)                      \
  {                                                                   \
    if (!(condition)) {                                               \
      AICPU_LOG_MESSAGE(kError, #condition " is false", __VA_ARGS__); \
      return code;                                                    \
    }                                                                 \
  }

#define KERNEL_CHECK_NULLPTR(pointer, code, ...)                   \
  {                                                                \
    if ((pointer) == nullptr) {                                    \
      AICPU_LOG_MESSAGE(kError, #pointer " is null", __VA_ARGS__); \
      return code;                                                 \
    }                                                              \
  }

#define KERNEL_HANDLE_ERROR(expression, ...) \
  { AICPU_RETURN_IF_FAILED(__COUNTER__, (expression), AICPU_LOG_MESSAGE(kError, #expression " failed", __VA_ARGS__)) }

#define KERNEL_CHECK_NULLPTR_VOID(pointer, ...) KERNEL_CHECK_NULLPTR(pointer, , __VA_ARGS__)

// Logs an event, and no error.
#define KERNEL_CHECK_FALSE_RUN_INFO(condition, code, ...) \
  KERNEL_CHECK_FALSE_EXEC(condition, KERNEL_LOG_EVENT(__VA_ARGS__); return code)

// Logs nothing. The statement may be a break or a continue.
#define KERNEL_CHECK_FALSE_EXEC(condition, ...) \
  {                                             \
    if (!(condition)) {                         \
      __VA_ARGS__;                              \
    }                                           \
  }

#define KERNEL_CHECK_ASSIGN_64S_MULTI(a, b, product, code) \
  KERNEL_CHECK_FALSE(::aicpu::lib_impl::AssignProduct(a, b, product), code, "%s times %s overflows int64", #a, #b)

// Returns if the condition is true, and reports nothing.
#define KERNEL_CHECK_RET(condition, code) \
  do {                                    \
    if (condition) return code;           \
  } while (false)

#define KERNEL_CHECK_FALSE_VOID(condition, ...)                       \
  do {                                                                \
    if (!(condition)) {                                               \
      AICPU_LOG_MESSAGE(kError, #condition " is false", __VA_ARGS__); \
      return;                                                         \
    }                                                                 \
  } while (false)

// Passes a failed status on, and reports nothing.
#define KERNEL_CHECK_ERROR(...)                          \
  do {                                                   \
    AICPU_RETURN_IF_FAILED(__COUNTER__, (__VA_ARGS__), ) \
  } while (false)

// The variable is numbered, as the expression may hold a lambda with checks of its own. It takes two steps for
// __COUNTER__ to expand before it is pasted.
#define AICPU_RETURN_IF_FAILED(number, expression, ...) AICPU_RETURN_IF_FAILED_AS(number, expression, __VA_ARGS__)
#define AICPU_RETURN_IF_FAILED_AS(number, expression, ...)                                     \
  if (const ::std::uint32_t aicpu_status_##number = static_cast<::std::uint32_t> expression) { \
    __VA_ARGS__;                                                                               \
    return aicpu_status_##number;                                                              \
  }
