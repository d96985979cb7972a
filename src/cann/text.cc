#include "aicpu/cann/lib_impl/text.h"

namespace aicpu {

// The switches have no default, so that the compiler names any enumerator that they lack.
#define AICPU_NAME_CASE(prefix, name) \
  case prefix##name:                  \
    return #name;

namespace {

const char* NameOf(DataType dtype) {
  switch (dtype) {
    AICPU_NAME_CASE(DT_, FLOAT)
    AICPU_NAME_CASE(DT_, FLOAT16)
    AICPU_NAME_CASE(DT_, INT8)
    AICPU_NAME_CASE(DT_, INT32)
    AICPU_NAME_CASE(DT_, UINT8)
    AICPU_NAME_CASE(DT_, INT16)
    AICPU_NAME_CASE(DT_, UINT16)
    AICPU_NAME_CASE(DT_, UINT32)
    AICPU_NAME_CASE(DT_, INT64)
    AICPU_NAME_CASE(DT_, UINT64)
    AICPU_NAME_CASE(DT_, DOUBLE)
    AICPU_NAME_CASE(DT_, BOOL)
    AICPU_NAME_CASE(DT_, STRING)
    AICPU_NAME_CASE(DT_, COMPLEX64)
    AICPU_NAME_CASE(DT_, COMPLEX128)
    AICPU_NAME_CASE(DT_, QINT8)
    AICPU_NAME_CASE(DT_, QINT16)
    AICPU_NAME_CASE(DT_, QINT32)
    AICPU_NAME_CASE(DT_, QUINT8)
    AICPU_NAME_CASE(DT_, QUINT16)
    AICPU_NAME_CASE(DT_, BFLOAT16)
    AICPU_NAME_CASE(DT_, UNDEFINED)
    AICPU_NAME_CASE(DT_, COMPLEX32)
    AICPU_NAME_CASE(DT_, HIFLOAT8)
    AICPU_NAME_CASE(DT_, FLOAT4_E2M1)
    AICPU_NAME_CASE(DT_, FLOAT4_E1M2)
  }
  return "UNDEFINED";
}

const char* NameOf(Format format) {
  switch (format) {
    AICPU_NAME_CASE(FORMAT_, NCHW)
    AICPU_NAME_CASE(FORMAT_, NHWC)
    AICPU_NAME_CASE(FORMAT_, ND)
    AICPU_NAME_CASE(FORMAT_, NC1HWC0)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_Z)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_Z_C04)
    AICPU_NAME_CASE(FORMAT_, CHWN)
    AICPU_NAME_CASE(FORMAT_, HWCN)
    AICPU_NAME_CASE(FORMAT_, NDHWC)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_NZ)
    AICPU_NAME_CASE(FORMAT_, NCDHW)
    AICPU_NAME_CASE(FORMAT_, DHWCN)
    AICPU_NAME_CASE(FORMAT_, NDC1HWC0)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_Z_3D)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_Z_WINO)
    AICPU_NAME_CASE(FORMAT_, C1HWC0)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_NZ_C0_16)
    AICPU_NAME_CASE(FORMAT_, FRACTAL_NZ_C0_32)
  }
  return "UNDEFINED";
}

}  // namespace

std::string DTypeStr(DataType dtype) { return std::string("DT_") + NameOf(dtype); }
std::string FormatToSerialString(Format format) { return NameOf(format); }

}  // namespace aicpu
