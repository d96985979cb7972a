// Gives a number a dtype, if that can hold it. NumPy would wrap, truncate or overflow in silence, and round twice.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "numbers.h"

namespace aicpu::python {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any integer of 64 bits");

// A float of 8 or 16 bits. Its codes rise with its magnitudes.
struct NarrowFloat {
  int fraction_bits;
  int min_exponent;  // of a normal value
  int largest;       // the code of the largest finite value
  int infinity;      // or 0 if there is none
  int nan;
  int sign;  // or 0 if all values are above zero, so that code 0 is the least normal one
};
constexpr NarrowFloat kFloat16{10, -14, 0x7BFF, 0x7C00, 0x7E00, 0x8000};
constexpr NarrowFloat kBfloat16{7, -126, 0x7F7F, 0x7F80, 0x7FC0, 0x8000};
constexpr NarrowFloat kE5M2{2, -14, 0x7B, 0x7C, 0x7E, 0x80};
constexpr NarrowFloat kE4M3FN{3, -6, 0x7E, 0, 0x7F, 0x80};
constexpr NarrowFloat kE8M0{0, -127, 0xFE, 0, 0xFF, 0};

template <typename Code, typename Real>
bool StoreNarrow(Real value, const NarrowFloat& format, void* element) {
  int code = format.nan;
  if (!std::isnan(value) && format.sign == 0 && value <= 0) return false;
  if (std::isinf(value)) {
    code = format.infinity;
    if (code == 0) return false;
  } else if (!std::isnan(value)) {
    const int exponent = value == 0 ? format.min_exponent : std::max(std::ilogb(value), format.min_exponent);
    const auto units = static_cast<int>(std::lrint(std::scalbn(std::abs(value), format.fraction_bits - exponent)));
    // The leading 1 of the units carries into the exponent's field.
    code = ((exponent - format.min_exponent) << format.fraction_bits) + units - (format.sign == 0 ? 1 : 0);
    if (code < 0 || code > format.largest) return false;
  }
  *static_cast<Code*>(element) = static_cast<Code>(std::signbit(value) ? code | format.sign : code);
  return true;
}

template <typename Float, typename Real>
bool StoreFloat(Real value, Float* element) {
  *element = static_cast<Float>(value);
  return !std::isinf(*element) || std::isinf(value);
}

template <typename Integer, typename Real>
bool StoreInteger(Real value, void* element) {
  using Limits = std::numeric_limits<Integer>;
  if (!(value >= Limits::min() && value < static_cast<Real>(Limits::max()) + 1)) return false;
  const auto whole = static_cast<Integer>(value);
  *static_cast<Integer*>(element) = whole;
  return static_cast<Real>(whole) == value;
}

template <typename Real>
bool Store(Real real, Real imaginary, DataType dtype, void* element) {
  const auto store = [&](auto* parts) { return StoreFloat(real, parts) && StoreFloat(imaginary, parts + 1); };
  if (dtype == DT_COMPLEX64) return store(static_cast<float*>(element));
  return dtype == DT_COMPLEX128 && store(static_cast<double*>(element));
}

template <typename Real>
bool Store(Real value, DataType dtype, void* element) {
  switch (dtype) {  // clang-format off
    case DT_DOUBLE:        return StoreFloat(value, static_cast<double*>(element));
    case DT_FLOAT:         return StoreFloat(value, static_cast<float*>(element));
    case DT_FLOAT16:       return StoreNarrow<uint16_t>(value, kFloat16, element);
    case DT_BFLOAT16:      return StoreNarrow<uint16_t>(value, kBfloat16, element);
    case DT_FLOAT8_E5M2:   return StoreNarrow<uint8_t>(value, kE5M2, element);
    case DT_FLOAT8_E4M3FN: return StoreNarrow<uint8_t>(value, kE4M3FN, element);
    case DT_FLOAT8_E8M0:   return StoreNarrow<uint8_t>(value, kE8M0, element);
    case DT_BOOL:          return StoreInteger<bool>(value, element);
    case DT_INT8:          return StoreInteger<int8_t>(value, element);
    case DT_INT16:         return StoreInteger<int16_t>(value, element);
    case DT_INT32:         return StoreInteger<int32_t>(value, element);
    case DT_INT64:         return StoreInteger<int64_t>(value, element);
    case DT_UINT8:         return StoreInteger<uint8_t>(value, element);
    case DT_UINT16:        return StoreInteger<uint16_t>(value, element);
    case DT_UINT32:        return StoreInteger<uint32_t>(value, element);
    case DT_UINT64:        return StoreInteger<uint64_t>(value, element);
    default:               return Store(value, Real{0}, dtype, element);
  }  // clang-format on
}

// For an int outside int64. Of its top 64 bits the last is set if any lower one is, so they round as the int would.
bool StoreLargeInt(nb::handle number, DataType dtype, void* element) {
  const uint64_t unsigned_value = PyLong_AsUnsignedLong(number.ptr());
  if (PyErr_Occurred() == nullptr) return Store(static_cast<long double>(unsigned_value), dtype, element);
  PyErr_Clear();
  const nb::object magnitude = Checked(PyNumber_Absolute(number.ptr()));
  const int64_t dropped = nb::cast<int64_t>(magnitude.attr("bit_length")()) - 64;
  if (dropped > std::numeric_limits<double>::max_exponent) return false;
  const nb::object kept = magnitude >> nb::int_(dropped);
  const uint64_t bits = nb::cast<uint64_t>(kept) | ((kept << nb::int_(dropped)).equal(magnitude) ? 0 : 1);
  const long double value = std::scalbn(static_cast<long double>(bits), static_cast<int>(dropped));
  return Store(magnitude.equal(number) ? value : -value, dtype, element);
}

bool StorePythonNumber(nb::handle number, DataType dtype, void* element) {
  PyObject* object = number.ptr();
  if (PyLong_Check(object)) {
    int overflow = 0;
    const int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow != 0) return StoreLargeInt(number, dtype, element);
    constexpr int64_t kExactInDouble = int64_t{1} << 53;  // a long double is several times slower
    return -kExactInDouble <= value && value <= kExactInDouble ? Store(static_cast<double>(value), dtype, element)
                                                               : Store(static_cast<long double>(value), dtype, element);
  }
  if (PyFloat_Check(object)) return Store(PyFloat_AS_DOUBLE(object), dtype, element);
  return PyComplex_Check(object) &&
         Store(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object), dtype, element);
}

}  // namespace

bool StoreNumber(nb::handle number, DataType dtype, void* element) {
  PyObject* object = number.ptr();
  if (StorePythonNumber(number, dtype, element)) return true;
  // No Python number holds a long double.
  if (PyArray_IsScalar(object, LongDouble)) return Store(PyArrayScalar_VAL(object, LongDouble), dtype, element);
  if (PyArray_IsScalar(object, CLongDouble)) {
    const auto* parts = reinterpret_cast<const long double*>(&PyArrayScalar_VAL(object, CLongDouble));
    return Store(parts[0], parts[1], dtype, element);
  }
  // A date's or a duration's item may be a bare count of its units.
  if (PyArray_IsScalar(object, Datetime) || PyArray_IsScalar(object, Timedelta)) return false;
  return PyArray_IsScalar(object, Generic) &&
         StorePythonNumber(Call(Attr(number.type(), "item"), number), dtype, element);
}

}  // namespace aicpu::python
