#include "array.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "random.h"

namespace aicpu::bench {
namespace {

constexpr uint8_t kDlpackBool = 6;  // DLPack 0.6 has no name for it
constexpr Dtype kDtypes[] = {{"bool", DT_BOOL, {kDlpackBool, 8, 1}},
                             {"uint8", DT_UINT8, {kDLUInt, 8, 1}},
                             {"int8", DT_INT8, {kDLInt, 8, 1}},
                             {"uint16", DT_UINT16, {kDLUInt, 16, 1}},
                             {"int16", DT_INT16, {kDLInt, 16, 1}},
                             {"int32", DT_INT32, {kDLInt, 32, 1}},
                             {"int64", DT_INT64, {kDLInt, 64, 1}},
                             {"float16", DT_FLOAT16, {kDLFloat, 16, 1}},
                             {"bfloat16", DT_BFLOAT16, {kDLBfloat, 16, 1}},
                             {"float32", DT_FLOAT, {kDLFloat, 32, 1}},
                             {"float64", DT_DOUBLE, {kDLFloat, 64, 1}},
                             {"complex64", DT_COMPLEX64, {kDLComplex, 64, 1}},
                             {"complex128", DT_COMPLEX128, {kDLComplex, 128, 1}}};

// Large arrays get huge pages, as NumPy's do. Arrays start at different offsets in a page, as malloc's do, so that they
// do not compete for the same cache sets.
std::shared_ptr<void> Allocate(int64_t bytes) {
  constexpr int64_t kPage = 4096, kHugePage = 512 * kPage;
  static Random offsets("offsets");
  const int64_t offset = 16 * offsets.Below(kPage);
  const int64_t alignment = bytes >= 2 * kHugePage ? kHugePage : kPage;
  const int64_t padded = ((offset + bytes) / alignment + 1) * alignment;
  std::shared_ptr<void> memory(std::aligned_alloc(alignment, padded), std::free);
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(memory.get(), padded, MADV_HUGEPAGE);
  return {memory, std::memset(static_cast<char*>(memory.get()) + offset, 0, bytes)};
}

void SetInteger(const Array& array, int64_t at, int64_t value) {
  if (array.dtype.width() == 8) array.as<int64_t>()[at] = value;
  if (array.dtype.width() == 4) array.as<int32_t>()[at] = static_cast<int32_t>(value);
  if (array.dtype.width() == 2) array.as<int16_t>()[at] = static_cast<int16_t>(value);
  if (array.dtype.width() == 1) array.as<int8_t>()[at] = static_cast<int8_t>(value);
}

}  // namespace

const Dtype& Dtype::Named(const std::string& name) {
  for (const Dtype& dtype : kDtypes) {
    if (dtype.name == name) return dtype;
  }
  throw std::runtime_error("the benchmarks have no dtype " + name);
}

Array::Array(const std::string& dtype_name, const Dims& shape, const Layout& view)
    : dtype(Dtype::Named(dtype_name)),
      dims(shape),
      strides(view.Strides(shape)),
      layout(view),
      bytes(Product(view.Parent(shape)) * dtype.width()),
      data(Allocate(bytes)) {}

void Array::SetIntegers(const Dims& values) const {
  const Dims stored = layout.Stored(dims);
  Dims position(dims.size());
  int64_t at = 0;
  for (const int64_t value : values) {
    SetInteger(*this, at, value);
    for (size_t dim = dims.size(); dim-- > 0;) {
      at += strides[dim];
      if (++position[dim] < stored[dim]) break;
      at -= strides[dim] * std::exchange(position[dim], 0);
    }
  }
}

void Array::SetNumber(int64_t at, double value) const {
  const auto single = static_cast<float>(value);
  uint32_t bits = 0;
  std::memcpy(&bits, &single, sizeof(bits));
  if (dtype.type == DT_DOUBLE || dtype.type == DT_COMPLEX128) {
    as<double>()[at] = value;
  } else if (dtype.type == DT_FLOAT || dtype.type == DT_COMPLEX64) {
    as<float>()[at] = single;
  } else if (dtype.type == DT_FLOAT16) {
    constexpr uint32_t kExtraBias = (127 - 15) << 23;  // float32's exponent has a larger bias than float16's
    SetInteger(*this, at, (bits >> 16 & 0x8000) | (std::max(bits & 0x7FFFFFFF, kExtraBias) - kExtraBias) >> 13);
  } else {
    SetInteger(*this, at, dtype.type == DT_BFLOAT16 ? bits >> 16 : static_cast<int64_t>(value));
  }
}

}  // namespace aicpu::bench
