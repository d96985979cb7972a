// What the OP_LOG macros call, and values as text for their messages.
#pragma once

#include "aicpu/cann/exe_graph/runtime/infer_datatype_context.h"
#include "aicpu/cann/exe_graph/runtime/infer_shape_context.h"
#include "aicpu/cann/exe_graph/runtime/infer_shape_range_context.h"
#include "aicpu/cann/lib_impl/log_message.h"

namespace aicpu::lib_impl {

// Whom a message is about. It borrows the name.
struct Subject {
  Subject(std::nullptr_t) {}
  Subject(const char* text) : name(text) {}
  Subject(const std::string& text) : name(text.c_str()) {}
  Subject(const gert::ExtendedKernelContext* context) : name(context != nullptr ? context->GetNodeName() : nullptr) {}

  const char* name = nullptr;
};

// Logs "who: message", or whichever of the two there is.
[[gnu::cold]] AICPU_API void WriteFor(Severity severity, Subject who, const char* format,
                                      std::initializer_list<LogArgument> arguments) noexcept;

template <typename... Args>
void LogFor(Severity severity, Subject who, const char* format = "", Args... args) noexcept {  // NOLINT(performance-*)
  WriteFor(severity, who, format, {lib_impl::ToLogArgument(args)...});
}

}  // namespace aicpu::lib_impl

namespace Ops::Base {

inline std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
// "[2, 3]"
AICPU_API std::string ToString(const gert::Shape& shape);

}  // namespace Ops::Base
