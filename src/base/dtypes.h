// What the library knows of each DataType, and the sets of them that ops accept.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "aicpu/types.h"

namespace aicpu::lib_impl {

struct DataTypeInfo {
  const char* name;  // null if the value is no DataType
  int width;         // bytes, or -1
  int alignment;
};

constexpr DataTypeInfo InfoOf(DataType dtype) {
  switch (dtype) {  // clang-format off
    case DT_FLOAT:          return {"float32", 4, 4};
    case DT_FLOAT16:        return {"float16", 2, 2};
    case DT_INT8:           return {"int8", 1, 1};
    case DT_INT32:          return {"int32", 4, 4};
    case DT_UINT8:          return {"uint8", 1, 1};
    case DT_INT16:          return {"int16", 2, 2};
    case DT_UINT16:         return {"uint16", 2, 2};
    case DT_UINT32:         return {"uint32", 4, 4};
    case DT_INT64:          return {"int64", 8, 8};
    case DT_UINT64:         return {"uint64", 8, 8};
    case DT_DOUBLE:         return {"float64", 8, 8};
    case DT_BOOL:           return {"bool", 1, 1};
    case DT_STRING:         return {"string", -1, 1};
    case DT_DUAL_SUB_INT8:  return {"dual_sub_int8", 1, 1};
    case DT_DUAL_SUB_UINT8: return {"dual_sub_uint8", 1, 1};
    case DT_COMPLEX64:      return {"complex64", 8, 4};
    case DT_COMPLEX128:     return {"complex128", 16, 8};
    case DT_QINT8:          return {"qint8", 1, 1};
    case DT_QINT16:         return {"qint16", 2, 2};
    case DT_QINT32:         return {"qint32", 4, 4};
    case DT_QUINT8:         return {"quint8", 1, 1};
    case DT_QUINT16:        return {"quint16", 2, 2};
    case DT_RESOURCE:       return {"resource", -1, 1};
    case DT_STRING_REF:     return {"string_ref", -1, 1};
    case DT_DUAL:           return {"dual", 5, 1};
    case DT_BFLOAT16:       return {"bfloat16", 2, 2};
    case DT_UNDEFINED:      return {"undefined", -1, 1};
    case DT_INT4:           return {"int4", 1, 1};
    case DT_UINT1:          return {"uint1", 1, 1};
    case DT_INT2:           return {"int2", 1, 1};
    case DT_UINT2:          return {"uint2", 1, 1};
    case DT_COMPLEX32:      return {"complex32", 4, 2};
    case DT_HIFLOAT8:       return {"hifloat8", 1, 1};
    case DT_FLOAT8_E5M2:    return {"float8_e5m2", 1, 1};
    case DT_FLOAT8_E4M3FN:  return {"float8_e4m3fn", 1, 1};
    case DT_FLOAT8_E8M0:    return {"float8_e8m0", 1, 1};
    case DT_FLOAT6_E3M2:    return {"float6_e3m2", -1, 1};
    case DT_FLOAT6_E2M3:    return {"float6_e2m3", -1, 1};
    case DT_FLOAT4_E2M1:    return {"float4_e2m1", 1, 1};
    case DT_FLOAT4_E1M2:    return {"float4_e1m2", 1, 1};
    case DT_MAX:            break;
  }  // clang-format on
  return {nullptr, -1, 1};
}

class DataTypeSet {
 public:
  static constexpr int kCapacity = 64;

  constexpr DataTypeSet(std::initializer_list<DataType> dtypes) {
    for (DataType dtype : dtypes) bits_ |= uint64_t{1} << dtype;
  }

  constexpr bool Has(DataType dtype) const {
    return static_cast<uint32_t>(dtype) < kCapacity && (bits_ >> dtype & 1) != 0;
  }

  constexpr DataType first() const { return static_cast<DataType>(__builtin_ctzll(bits_)); }

  friend constexpr DataTypeSet operator|(DataTypeSet a, DataTypeSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  uint64_t bits_ = 0;
};

inline constexpr DataTypeSet kIndexTypes = {DT_INT32, DT_INT64};
inline constexpr DataTypeSet kSignedTypes = {DT_INT8, DT_INT16, DT_INT32, DT_INT64};
inline constexpr DataTypeSet kIntegerTypes = kSignedTypes | DataTypeSet{DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64};
inline constexpr DataTypeSet kHalfTypes = {DT_FLOAT16, DT_BFLOAT16};
inline constexpr DataTypeSet kFloatTypes = kHalfTypes | DataTypeSet{DT_FLOAT, DT_DOUBLE};
// Every dtype whose elements fill whole bytes, so that they can be moved without being understood.
inline constexpr DataTypeSet kMovableTypes =
    kIntegerTypes | kFloatTypes |
    DataTypeSet{DT_BOOL,   DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128,  DT_QINT8,         DT_QINT16,     DT_QINT32,
                DT_QUINT8, DT_QUINT16,   DT_HIFLOAT8,  DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0};

}  // namespace aicpu::lib_impl
