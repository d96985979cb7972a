// Values as text, for messages.
#pragma once

#include <string>
#include <vector>

#include "aicpu/cann/lib_impl/standard_headers.h"
#include "aicpu/export.h"
#include "aicpu/types.h"

namespace aicpu {

// "DT_FLOAT", or "DT_UNDEFINED" for an unknown value.
AICPU_API std::string DTypeStr(DataType dtype);
// The reverse.
AICPU_API DataType DType(const std::string& name);
// "NCHW", "FRACTAL_Z:4" if there is a sub-format, or "UNDEFINED" for an unknown value.
AICPU_API std::string FormatToSerialString(Format format);

template <typename... Args>
std::string ConcatString(const Args&... args) {
  std::ostringstream text;
  ((text << args), ...);
  return text.str();
}

// "[value]"
template <typename T>
std::string FmtToStr(const T& value) {
  return ::aicpu::ConcatString('[', value, ']');
}

// "1, 2, 3"
template <typename T>
std::string VectorToString(const std::vector<T>& values) {
  std::ostringstream text;
  for (size_t i = 0; i < values.size(); ++i) text << (i == 0 ? "" : ", ") << values[i];
  return text.str();
}

}  // namespace aicpu
