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

// Whether the dtype is bool, an integer, or a float of 16 bits or more, real or complex.
bool IsNumber(aicpu::DataType dtype);
bool IsReal(aicpu::DataType dtype);
// True of complex dtypes too.
bool IsFloat(aicpu::DataType dtype);
// The dtype must be a number's. A complex element gives its real part.
long double ValueOf(aicpu::DataType dtype, const char* element);
// The dtype must be a number's. A value that it cannot hold becomes a neighbor that it can.
void Store(aicpu::DataType dtype, long double value, char* element);
std::string ValueText(aicpu::DataType dtype, const char* element);
std::string NameOf(aicpu::DataType dtype);  // NumPy's name for the dtype, where it has one

}  // namespace aicpu_check
