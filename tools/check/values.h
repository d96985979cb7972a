// Reads, prints and compares the elements of tensors.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "aicpu/types.h"

namespace aicpu_check {

// The offset of the first element that differs by more than vector and scalar code may: in a float's last bits, the
// sign of zero, or a NaN's payload. `a` and `b` have one size. `slack` multiplies the tolerance.
std::optional<int64_t> FirstDifference(aicpu::DataType dtype, std::string_view a, std::string_view b, double slack = 1);

// True of complex dtypes too.
bool IsFloat(aicpu::DataType dtype);
// The dtype must be an integer or a real float.
long double ValueOf(aicpu::DataType dtype, const char* element);
std::string ValueText(aicpu::DataType dtype, const char* element);
std::string NameOf(aicpu::DataType dtype);  // NumPy's name for the dtype, where it has one

}  // namespace aicpu_check
