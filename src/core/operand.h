// A call's tensor with its sizes worked out, and the checks that ops make of it.
#pragma once

#include <cstdint>
#include <string>

#include "base/dtypes.h"
#include "core/call_scope.h"
#include "core/view.h"

namespace aicpu::lib_impl {

// An expanded view can have so many elements that going through them would take hours.
inline constexpr int64_t kMostInputElements = int64_t{1} << 40;

// An operand is dense() if it is empty or lies in row-major order, even if its caller gave strides.
struct Operand : View {
  const char* name;
  int64_t elements;  // -1 if unknown, which only inference allows
  int64_t bytes;     // of a dense copy; 0 if unknown
  int32_t width;
  int32_t alignment;

  // Refuses dims or strides that no tensor can have.
  static Operand Of(const View& view, const char* name);

  bool HasValue() const { return elements == 0 || (elements > 0 && data != nullptr); }

  // The length of an axis, or kUnknownDim if the rank is unknown.
  int64_t Dim(int64_t axis) const { return dims.HasUnknownRank() ? kUnknownDim : dims[axis]; }

  // The stride of a tensor of rank 0 or 1.
  int64_t step() const { return dense() ? 1 : strides[0]; }

  // Element `i` of a tensor of rank 0 or 1 and an index dtype.
  int64_t IndexAt(int64_t i) const { return dtype == DT_INT32 ? as<int32_t>()[i * step()] : as<int64_t>()[i * step()]; }

  // The element at row-major position `i`, for any rank and integer dtype. A uint64 wraps.
  int64_t IntegerAt(int64_t i) const;
  // "name[3, 17] = 9", for the element at row-major position `i`.
  std::string DescribeAt(int64_t i) const;

  void RequireWithinLimit() const {
    if (elements > kMostInputElements && data != nullptr) {
      Refuse({name, " has shape ", dims, ", above the limit of 2^40 elements for an input"});
    }
  }

  void RequireRank(int64_t wanted) const {
    if (rank() != wanted && !dims.HasUnknownRank()) {
      Refuse({name, " has shape ", dims, ", but must have rank ", wanted});
    }
  }
};

// Refuses an axis outside [-rank, rank), and returns it counted from the front.
int64_t NormalizeAxis(int64_t axis, int64_t rank, const Operand& tensor);

}  // namespace aicpu::lib_impl
