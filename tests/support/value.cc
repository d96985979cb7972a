#include "support/value.h"

#include <algorithm>
#include <cmath>

namespace aicpu::test {
namespace {

// A 16-bit float, by its definition and with no bit tricks.
struct HalfFormat {
  explicit HalfFormat(DataType dtype)
      : fraction_bits(dtype == DT_FLOAT16 ? 10 : 7), bias(dtype == DT_FLOAT16 ? 15 : 127) {}

  double Decode(int bits) const {
    const int unit = 1 << fraction_bits;
    const int exponent = (bits & 0x7FFF) / unit;
    const int fraction = bits % unit;
    double magnitude = std::ldexp(fraction + (exponent > 0 ? unit : 0), std::max(exponent, 1) - bias - fraction_bits);
    if (exponent == 2 * bias + 1) magnitude = fraction == 0 ? INFINITY : NAN;
    return bits >= 0x8000 ? -magnitude : magnitude;
  }

  uint16_t Encode(double real) const {
    const int infinity = (2 * bias + 1) << fraction_bits;
    int bits = infinity + (std::isnan(real) ? 1 << (fraction_bits - 1) : 0);
    if (std::isfinite(real)) {
      const int exponent = real == 0 ? 1 - bias : std::max(std::ilogb(real), 1 - bias);
      const auto units = static_cast<int>(std::nearbyint(std::ldexp(std::abs(real), fraction_bits - exponent)));
      bits = std::min(((exponent + bias - 1) << fraction_bits) + units, infinity);
    }
    return static_cast<uint16_t>(bits + (std::signbit(real) ? 0x8000 : 0));
  }

  int fraction_bits;
  int bias;
};

}  // namespace

const std::vector<DataType> kIndexTypes = {DT_INT32, DT_INT64};
const std::vector<DataType> kIntegerTypes = {DT_INT8,  DT_INT16,  DT_INT32,  DT_INT64,
                                             DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64};
const std::vector<DataType> kFloatTypes = {DT_FLOAT16, DT_BFLOAT16, DT_FLOAT, DT_DOUBLE};
const std::vector<DataType> kMovableTypes = {
    DT_INT8,      DT_INT16,       DT_INT32,         DT_INT64,      DT_UINT8,  DT_UINT16, DT_UINT32,
    DT_UINT64,    DT_FLOAT16,     DT_BFLOAT16,      DT_FLOAT,      DT_DOUBLE, DT_BOOL,   DT_COMPLEX32,
    DT_COMPLEX64, DT_COMPLEX128,  DT_QINT8,         DT_QINT16,     DT_QINT32, DT_QUINT8, DT_QUINT16,
    DT_HIFLOAT8,  DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0};

bool IsOneOf(DataType dtype, const std::vector<DataType>& dtypes) {
  return std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end();
}

int64_t Product(const Dims& dims) {
  uint64_t product = 1;
  for (int64_t dim : dims) product *= dim;
  return static_cast<int64_t>(product);
}

int64_t AlignmentOf(DataType dtype) {
  return GetSizeByDataType(dtype) / (IsOneOf(dtype, {DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128}) ? 2 : 1);
}

Value::Value(DataType type, Dims shape) : dtype(type), dims(std::move(shape)), bytes(size() * width()) {}

int64_t Value::Int(int64_t i) const {
  switch (dtype) {  // clang-format off
    case DT_INT8:   return Get<int8_t>(i);
    case DT_INT16:  return Get<int16_t>(i);
    case DT_INT32:  return Get<int32_t>(i);
    case DT_UINT8:  return Get<uint8_t>(i);
    case DT_UINT16: return Get<uint16_t>(i);
    case DT_UINT32: return Get<uint32_t>(i);
    default:        return Get<int64_t>(i);
  }  // clang-format on
}

int64_t Value::RealCount() const {
  if (dtype == DT_COMPLEX64 || dtype == DT_COMPLEX128) return 2 * size();
  return IsOneOf(dtype, kFloatTypes) ? size() : 0;
}

double Value::Real(int64_t i) const {
  if (dtype == DT_DOUBLE || dtype == DT_COMPLEX128) return Get<double>(i);
  if (dtype == DT_FLOAT || dtype == DT_COMPLEX64) return Get<float>(i);
  return HalfFormat(dtype).Decode(Get<uint16_t>(i));
}

void Value::SetReal(int64_t i, double element) {
  if (dtype == DT_DOUBLE || dtype == DT_COMPLEX128) return Set(i, element);
  if (dtype == DT_FLOAT || dtype == DT_COMPLEX64) return Set(i, static_cast<float>(element));
  Set(i, HalfFormat(dtype).Encode(element));
}

Value Ints(DataType dtype, const std::vector<int64_t>& elements, std::optional<Dims> dims) {
  Value value(dtype, dims ? *std::move(dims) : Dims{static_cast<int64_t>(elements.size())});
  for (int64_t i = 0; i < value.size(); ++i) value.SetInt(i, elements.at(i));
  return value;
}

Value Reals(DataType dtype, const std::vector<double>& elements, std::optional<Dims> dims) {
  Value value(dtype, dims ? *std::move(dims) : Dims{static_cast<int64_t>(elements.size())});
  for (int64_t i = 0; i < value.RealCount(); ++i) value.SetReal(i, elements.at(i));
  return value;
}

std::ostream& operator<<(std::ostream& out, const Case& call) {
  out << call.op;
  for (const Value& input : call.inputs) {
    out << " dtype" << input.dtype << "[";
    for (int64_t dim : input.dims) out << dim << ",";
    out << "]";
  }
  if (call.axis) out << " axis=" << *call.axis;
  return out << " " << call.reduction.value_or("") << (call.include_self.value_or(true) ? "" : " without self");
}

}  // namespace aicpu::test
