#include "aicpu/cann/graph/types.h"

namespace ge {

#define AICPU_NAME_CASE(name) \
  case name:                  \
    return #name;

int GetSizeByDataType(DataType dtype) {
  constexpr int kBits = 1000;  // CANN adds this to a size that counts bits, and not bytes
  switch (dtype) {
    case DT_UINT1:
      return kBits + 1;
    case DT_INT2:
    case DT_UINT2:
      return kBits + 2;
    case DT_INT4:
    case DT_FLOAT4_E2M1:
    case DT_FLOAT4_E1M2:
    case DT_HIFLOAT4:
      return kBits + 4;
    case DT_FLOAT6_E3M2:
    case DT_FLOAT6_E2M3:
      return kBits + 6;
    default:
      return aicpu::GetSizeByDataType(static_cast<aicpu::DataType>(dtype));
  }
}

std::string TypeUtils::DataTypeToSerialString(DataType dtype) {
  switch (dtype) {
    AICPU_SHARED_DATA_TYPES(AICPU_NAME_CASE)
    AICPU_NAME_CASE(DT_VARIANT)
    AICPU_NAME_CASE(DT_HIFLOAT4)
    case DT_BF16:
      return "DT_BFLOAT16";
    case DT_MAX:
      break;
  }
  return "UNDEFINED";
}

static const char* EnumeratorOf(Format format) {
  switch (format) {
    AICPU_SHARED_FORMATS(AICPU_NAME_CASE)
    default:
      return "FORMAT_UNDEFINED";
  }
}

const char* GetFormatName(Format format) {
  return EnumeratorOf(static_cast<Format>(format & 0xff)) + std::strlen("FORMAT_");
}

}  // namespace ge
