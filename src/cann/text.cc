#include "aicpu/cann/lib_impl/text.h"

#include "aicpu/cann/graph/types.h"
#include "aicpu/cann/lib_impl/tensor_checks.h"

namespace aicpu {

std::string DTypeStr(DataType dtype) {
#define AICPU_IS(name) dtype == (name) ||
  const bool has_name = AICPU_SHARED_DATA_TYPES(AICPU_IS) dtype == DT_BFLOAT16;
  return ge::TypeUtils::DataTypeToSerialString(has_name ? static_cast<ge::DataType>(dtype) : ge::DT_UNDEFINED);
}

DataType DType(const std::string& name) {
  for (int32_t value = 0; value < DT_MAX; ++value) {
    const auto dtype = static_cast<DataType>(value);
    if (name != "DT_UNDEFINED" && name == DTypeStr(dtype)) return dtype;
  }
  return DT_UNDEFINED;
}

std::string FormatToSerialString(Format format) {
  const std::string name = ge::GetFormatName(static_cast<ge::Format>(format));
  return HasSubFormat(format) && name != "UNDEFINED" ? ConcatString(name, ':', GetSubFormat(format)) : name;
}

}  // namespace aicpu
