// The logs of CANN's custom kernels. They go where KERNEL_LOG_ERROR and its kin go.
#pragma once

#include "aicpu/cann/cpu_context.h"
#include "aicpu/cann/log.h"
#include "aicpu/cann/status.h"

namespace aicpu {

// These take printf's formats, and ignore a null one.
// NOLINTBEGIN(performance-*): arguments are by value, as in Logger
class CustCpuKernelUtils {
 public:
  template <typename... Args>
  static void CustLogDebug(const CpuKernelContext& /*ctx*/, const char* format, Args... args) {
    DumpCustomLog(0, 0, format, args...);
  }
  template <typename... Args>
  static void CustLogInfo(const CpuKernelContext& /*ctx*/, const char* format, Args... args) {
    DumpCustomLog(0, 1, format, args...);
  }
  template <typename... Args>
  static void CustLogWarning(const CpuKernelContext& /*ctx*/, const char* format, Args... args) {
    DumpCustomLog(0, 2, format, args...);
  }
  template <typename... Args>
  static void CustLogError(const CpuKernelContext& /*ctx*/, const char* format, Args... args) {
    DumpCustomLog(0, 3, format, args...);
  }

  // The levels are 0 for debug, 1 for info, 2 for warning and 3 for error. Another drops the message.
  template <typename... Args>
  static void DumpCustomLog(int32_t /*module*/, int32_t level, const char* format, Args... args) {
    if (format == nullptr || level < 0 || level > 3) return;
    lib_impl::Logger{static_cast<lib_impl::Severity>(level), ""}(format, args...);
  }
};
// NOLINTEND(performance-*)

}  // namespace aicpu

// Unlike KERNEL_LOG_DEBUG's, these macros' arguments are always evaluated.
#define CUST_KERNEL_LOG_DEBUG(ctx, ...) AICPU_CUSTOM_LOG(CustLogDebug, ctx, __VA_ARGS__)
#define CUST_KERNEL_LOG_INFO(ctx, ...) AICPU_CUSTOM_LOG(CustLogInfo, ctx, __VA_ARGS__)
#define CUST_KERNEL_LOG_WARNING(ctx, ...) AICPU_CUSTOM_LOG(CustLogWarning, ctx, __VA_ARGS__)
#define CUST_KERNEL_LOG_ERROR(ctx, ...) AICPU_CUSTOM_LOG(CustLogError, ctx, __VA_ARGS__)

#define AICPU_CUSTOM_LOG(function, ctx, ...)                 \
  do {                                                       \
    AICPU_CHECK_FORMAT(__VA_ARGS__)                          \
    ::aicpu::CustCpuKernelUtils::function(ctx, __VA_ARGS__); \
  } while (false)
