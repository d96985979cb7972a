// The names of the built-in ops and of their attributes. docs/operators.md says what each op does.
#pragma once

#include "aicpu/export.h"

namespace aicpu::ops {

// (data, indices, updates) -> y; kAxis, kReduction, kIncludeSelf
inline constexpr const char* kScatterElements = "ScatterElements";
// (data, indices, source, source_indices, [weights]) -> y; kAxis, kReduction, kIncludeSelf
inline constexpr const char* kGatherScatter = "GatherScatter";
// (indices, shape, new_shape) -> y_indices, y_shape
inline constexpr const char* kSparseReshape = "SparseReshape";
// (x) -> y
inline constexpr const char* kInvertPermutation = "InvertPermutation";
// (x, repeats) -> y; kAxis
inline constexpr const char* kRepeatInterleave = "RepeatInterleave";
// (start, stop, num) -> output
inline constexpr const char* kLinSpace = "LinSpace";

inline constexpr const char* kAxis = "axis";                 // an int
inline constexpr const char* kReduction = "reduction";       // "none", "add", "mul", "min", "max" or "mean"
inline constexpr const char* kIncludeSelf = "include_self";  // a bool

}  // namespace aicpu::ops
