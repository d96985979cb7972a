// The values of namespace ge. Most of CANN's files open that namespace, so any further name might be ambiguous.
#pragma once

#include "aicpu/cann/graph/ascend_string.h"
#include "aicpu/cann/lib_impl/enumerators.h"
#include "aicpu/cann/lib_impl/standard_headers.h"
#include "aicpu/types.h"

namespace ge {

using char_t = char;

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;  // as the only dim

#define AICPU_SAME_VALUE(name) name = ::aicpu::name,
enum DataType : int32_t {
  AICPU_SHARED_DATA_TYPES(AICPU_SAME_VALUE) DT_VARIANT = 26,
  DT_BF16,
  DT_HIFLOAT4 = 42,
  DT_MAX
};
enum Format : int32_t { AICPU_SHARED_FORMATS(AICPU_SAME_VALUE) FORMAT_END, FORMAT_MAX = 255 };
#undef AICPU_SAME_VALUE

// Bytes in one element, or 1000 plus its bits if it is less than a byte. -1 if that is not fixed or not known.
AICPU_API int GetSizeByDataType(DataType dtype);

// "NCHW", or "UNDEFINED" for an unknown value.
AICPU_API const char* GetFormatName(Format format);

// A format's bits 24-27 are its C0 code.
inline bool HasC0Format(int32_t format) { return (format >> 24 & 0xf) != 0; }
inline int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << ((format >> 24 & 0xf) - 1) : -1; }

class AICPU_API TypeUtils {
 public:
  // "DT_FLOAT", or "UNDEFINED" for an unknown value. DT_BF16 is "DT_BFLOAT16".
  static std::string DataTypeToSerialString(DataType dtype);
};

}  // namespace ge
