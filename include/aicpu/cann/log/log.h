// The log and check macros of shape inference. `who` is a C string, a std::string or a context, and may be null.
#pragma once

#include <cinttypes>

#include "aicpu/cann/lib_impl/inference_log.h"

// OP_LOGE(who, format, ...) and its kin take printf's formats. A lone argument is logged as it is.
// The arguments of a disabled level are not evaluated.
#define OP_LOGD(...) AICPU_OP_LOG_IF_ENABLED(kDebug, __VA_ARGS__)
#define OP_LOGI(...) AICPU_OP_LOG_IF_ENABLED(kInfo, __VA_ARGS__)
#define OP_LOGW(...) AICPU_OP_LOG_IF_ENABLED(kWarning, __VA_ARGS__)
// Works with logging off too: a rule's first error is what LastErrorMessage() returns if the rule fails.
#define OP_LOGE(...) ::aicpu::lib_impl::LogFor(::aicpu::lib_impl::Severity::kError, __VA_ARGS__)

#define AICPU_OP_LOG_IF_ENABLED(severity, ...)                                         \
  (::aicpu::lib_impl::IsLogged(::aicpu::lib_impl::Severity::severity)                  \
       ? ::aicpu::lib_impl::LogFor(::aicpu::lib_impl::Severity::severity, __VA_ARGS__) \
       : void())

// Runs both statements if the condition is true.
#define OP_CHECK_IF(condition, log, ...) \
  do {                                   \
    if (condition) {                     \
      log;                               \
      __VA_ARGS__;                       \
    }                                    \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ::ge::GRAPH_FAILED)

// The rest only log. Each takes four C strings or std::strings: the op, the parameter, what it has, and then what it
// should have or the reason.
#define AICPU_LOG_WRONG(what, op, ...) OP_LOGE(op, "%s has the " what " %s, but needs %s", __VA_ARGS__)
#define AICPU_LOG_REASON(what, op, ...) OP_LOGE(op, "invalid " what " of %s (%s): %s", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_DTYPE(...) AICPU_LOG_WRONG("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) AICPU_LOG_REASON("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) AICPU_LOG_REASON("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) AICPU_LOG_WRONG("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) AICPU_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) AICPU_LOG_REASON("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) AICPU_LOG_WRONG("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) AICPU_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) AICPU_LOG_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) AICPU_LOG_WRONG("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) AICPU_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) AICPU_LOG_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) AICPU_LOG_WRONG("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) AICPU_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) AICPU_LOG_REASON("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) AICPU_LOG_WRONG("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) AICPU_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) AICPU_LOG_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) AICPU_LOG_WRONG("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) AICPU_LOG_REASON("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZES_WITH_REASON(...) AICPU_LOG_REASON("lengths", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) AICPU_LOG_WRONG("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) AICPU_LOG_WRONG("dtype", __VA_ARGS__)

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), false)
#endif
