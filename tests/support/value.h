// A tensor that owns its bytes, and a call made of such tensors.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "aicpu/aicpu.h"

namespace aicpu::test {

using Dims = std::vector<int64_t>;

int64_t Product(const Dims& dims);
int64_t AlignmentOf(DataType dtype);

struct Value {
  // All zero.
  Value(DataType type, Dims shape);

  int64_t size() const { return Product(dims); }
  int64_t width() const { return GetSizeByDataType(dtype); }

  template <typename T>
  T Get(int64_t i) const {
    T element;
    std::memcpy(&element, &bytes[i * sizeof(T)], sizeof(T));
    return element;
  }

  template <typename T>
  void Set(int64_t i, T element) {
    std::memcpy(&bytes[i * sizeof(T)], &element, sizeof(T));
  }

  // For any integer dtype; uint64 wraps.
  int64_t Int(int64_t i) const;
  void SetInt(int64_t i, int64_t element) { std::memcpy(&bytes[i * width()], &element, width()); }

  // For any float dtype; a half is rounded to nearest even. A complex64 or complex128 counts as two reals.
  int64_t RealCount() const;
  double Real(int64_t i) const;
  void SetReal(int64_t i, double element);

  DataType dtype;
  Dims dims;
  std::vector<uint8_t> bytes;
};

// With no dims, these have rank 1.
Value Ints(DataType dtype, const std::vector<int64_t>& elements, std::optional<Dims> dims = std::nullopt);
Value Reals(DataType dtype, const std::vector<double>& elements, std::optional<Dims> dims = std::nullopt);

struct Case {
  std::string op;
  std::vector<Value> inputs;
  std::optional<int64_t> axis = std::nullopt;
  std::optional<std::string> reduction = std::nullopt;
  std::optional<bool> include_self = std::nullopt;
};

std::ostream& operator<<(std::ostream& out, const Case& call);

extern const std::vector<DataType> kIndexTypes, kIntegerTypes, kFloatTypes, kMovableTypes;
bool IsOneOf(DataType dtype, const std::vector<DataType>& dtypes);

}  // namespace aicpu::test
