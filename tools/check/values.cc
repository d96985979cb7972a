#include "values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <limits>

#include "text.h"

namespace aicpu_check {
namespace {

template <typename T>
T Load(const char* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <typename T>
long double Read(const char* place) {
  return Load<T>(place);
}

long double ReadHalf(const char* place) {
  const int bits = Load<uint16_t>(place);
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double special = fraction == 0 ? INFINITY : NAN;
  const double finite = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return std::copysign(exponent == 31 ? special : finite, bits >> 15 == 0 ? 1 : -1);
}

long double ReadBfloat16(const char* place) {
  const uint32_t bits = uint32_t{Load<uint16_t>(place)} << 16;
  return Load<float>(reinterpret_cast<const char*>(&bits));
}

template <typename T>
void Write(long double value, char* place) {
  if constexpr (std::is_integral_v<T>) {
    value = std::isnan(value)
                ? 0
                : std::clamp<long double>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  }
  const T element = static_cast<T>(value);
  std::memcpy(place, &element, sizeof element);
}

// The two half formats round toward zero.
void WriteHalf(long double value, char* place) {
  const long double size = std::abs(value);
  int bits = std::isnan(value) ? 0x7E00 : 0x7C00;
  if (size < 0x1p-14) {
    bits = static_cast<int>(size * 0x1p24);
  } else if (size < 0x1p16) {
    const int exponent = std::ilogb(size);
    bits = (exponent + 15) * 1024 + static_cast<int>(std::ldexp(size, 10 - exponent)) - 1024;
  }
  Write<uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0), place);
}

void WriteBfloat16(long double value, char* place) {
  const auto single = static_cast<float>(value);
  Write<uint16_t>(Load<uint32_t>(reinterpret_cast<const char*>(&single)) >> 16, place);
}

struct Type {
  aicpu::DataType dtype;
  const char* name;
  long double (*read)(const char*);
  void (*write)(long double, char*);
  double tolerance = 0;  // relative; 0 for a dtype that must match exactly
  int parts = 1;         // 2 for a complex dtype
};

constexpr Type kTypes[] = {
    {aicpu::DT_FLOAT16, "float16", ReadHalf, WriteHalf, 4e-3},
    {aicpu::DT_BFLOAT16, "bfloat16", ReadBfloat16, WriteBfloat16, 3e-2},
    {aicpu::DT_FLOAT, "float32", Read<float>, Write<float>, 1e-5},
    {aicpu::DT_DOUBLE, "float64", Read<double>, Write<double>, 1e-12},
    {aicpu::DT_COMPLEX32, "complex32", ReadHalf, WriteHalf, 4e-3, 2},
    {aicpu::DT_COMPLEX64, "complex64", Read<float>, Write<float>, 1e-5, 2},
    {aicpu::DT_COMPLEX128, "complex128", Read<double>, Write<double>, 1e-12, 2},
    {aicpu::DT_BOOL, "bool", Read<uint8_t>, Write<uint8_t>},
    {aicpu::DT_INT8, "int8", Read<int8_t>, Write<int8_t>},
    {aicpu::DT_INT16, "int16", Read<int16_t>, Write<int16_t>},
    {aicpu::DT_INT32, "int32", Read<int32_t>, Write<int32_t>},
    {aicpu::DT_INT64, "int64", Read<int64_t>, Write<int64_t>},
    {aicpu::DT_UINT8, "uint8", Read<uint8_t>, Write<uint8_t>},
    {aicpu::DT_UINT16, "uint16", Read<uint16_t>, Write<uint16_t>},
    {aicpu::DT_UINT32, "uint32", Read<uint32_t>, Write<uint32_t>},
    {aicpu::DT_UINT64, "uint64", Read<uint64_t>, Write<uint64_t>},
};

// The dtypes whose values are only compared as bytes.
// clang-format off
constexpr std::pair<aicpu::DataType, const char*> kOtherNames[] = {
    {aicpu::DT_STRING, "string"}, {aicpu::DT_QINT8, "qint8"},
    {aicpu::DT_QINT16, "qint16"}, {aicpu::DT_QINT32, "qint32"},
    {aicpu::DT_QUINT8, "quint8"}, {aicpu::DT_QUINT16, "quint16"},
    {aicpu::DT_RESOURCE, "resource"}, {aicpu::DT_INT4, "int4"},
    {aicpu::DT_UINT1, "uint1"}, {aicpu::DT_INT2, "int2"},
    {aicpu::DT_UINT2, "uint2"}, {aicpu::DT_HIFLOAT8, "hifloat8"},
    {aicpu::DT_FLOAT8_E5M2, "float8_e5m2"}, {aicpu::DT_FLOAT8_E4M3FN, "float8_e4m3fn"},
    {aicpu::DT_FLOAT8_E8M0, "float8_e8m0"}, {aicpu::DT_FLOAT6_E3M2, "float6_e3m2"},
    {aicpu::DT_FLOAT6_E2M3, "float6_e2m3"}, {aicpu::DT_FLOAT4_E2M1, "float4_e2m1"},
    {aicpu::DT_FLOAT4_E1M2, "float4_e1m2"}, {aicpu::DT_STRING_REF, "string_ref"},
    {aicpu::DT_DUAL, "dual"}, {aicpu::DT_DUAL_SUB_INT8, "dual_sub_int8"},
    {aicpu::DT_DUAL_SUB_UINT8, "dual_sub_uint8"},
};
// clang-format on

const Type* Find(aicpu::DataType dtype) {
  const Type* type = std::find_if(std::begin(kTypes), std::end(kTypes), [&](auto& row) { return row.dtype == dtype; });
  return type != std::end(kTypes) ? type : nullptr;
}

// The largest finite magnitude among the values, but at most 1.
double Scale(const Type& type, int step, std::string_view bytes) {
  double largest = 0;
  for (size_t i = 0; i + step <= bytes.size() && largest < 1; i += step) {
    if (const double value = type.read(&bytes[i]); std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return std::min(largest, 1.0);
}

}  // namespace

std::optional<int64_t> FirstDifference(aicpu::DataType dtype, std::string_view a, std::string_view b, double slack) {
  if (a == b) return std::nullopt;
  const Type* type = Find(dtype);
  const int width = aicpu::GetSizeByDataType(dtype);
  if (type == nullptr || type->tolerance == 0) {
    return (std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin()) / width * width;
  }
  const int step = width / type->parts;
  const double scale = Scale(*type, step, a);  // a value near 0 may carry the error of the larger ones that cancelled
  for (size_t i = 0; i + width <= a.size(); i += width) {
    if (a.compare(i, width, b, i, width) == 0) continue;
    double size = scale;
    for (size_t at = i; at < i + width; at += step) size = std::max<double>(size, std::abs(type->read(&a[at])));
    for (size_t at = i; at < i + width; at += step) {
      const double x = type->read(&a[at]);
      const double y = type->read(&b[at]);
      const bool is_close = std::isfinite(x) && std::abs(x - y) <= slack * type->tolerance * size;
      if (x != y && !is_close && !(std::isnan(x) && std::isnan(y))) return i;
    }
  }
  return std::nullopt;
}

bool IsNumber(aicpu::DataType dtype) { return Find(dtype) != nullptr; }

bool IsReal(aicpu::DataType dtype) { return IsNumber(dtype) && Find(dtype)->parts == 1; }

bool IsFloat(aicpu::DataType dtype) { return Find(dtype) != nullptr && Find(dtype)->tolerance > 0; }

long double ValueOf(aicpu::DataType dtype, const char* element) { return Find(dtype)->read(element); }

void Store(aicpu::DataType dtype, long double value, char* element) {
  std::memset(element, 0, aicpu::GetSizeByDataType(dtype));
  Find(dtype)->write(value, element);
}

std::string ValueText(aicpu::DataType dtype, const char* element) {
  const Type* type = Find(dtype);
  if (type == nullptr) return Text("0x", std::hex, int{Load<uint8_t>(element)}, "...");
  const int digits = type->tolerance == 0 ? 20 : 3 - static_cast<int>(std::log10(type->tolerance));
  std::string real = Text(std::setprecision(digits), type->read(element));
  if (type->parts == 1) return real;
  return Text(real, std::showpos, std::setprecision(digits), type->read(element + GetSizeByDataType(dtype) / 2), "j");
}

std::string NameOf(aicpu::DataType dtype) {
  if (const Type* type = Find(dtype)) return type->name;
  for (const auto& [other, name] : kOtherNames) {
    if (other == dtype) return name;
  }
  return Text("dtype ", dtype);
}

}  // namespace aicpu_check
