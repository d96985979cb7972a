// NumPy arrays as the library's tensors.
#pragma once

#include <string>

#include "aicpu/run_op.h"
#include "numpy_api.h"

namespace aicpu::python {

// What becomes of an input that may overlap an output. If it is not copied, the library refuses a real overlap.
enum class OnOverlap { kCopyUnlessContiguous, kCopy, kLeave };

struct Argument {
  const char* name;
  nb::object array;  // an output is None until it is allocated
  OnOverlap on_overlap = OnOverlap::kCopyUnlessContiguous;
};

[[noreturn]] void Refuse(const char* op, const char* name, const std::string& fault);

// Replaces the array with a copy if the library cannot read it where it is.
InputTensor BindInput(const char* op, Argument& input);
OutputTensor BindOutput(const char* op, const Argument& output);

// Replaces the input's array with a copy, if its `on_overlap` asks for one.
void KeepApart(Argument& input, const Argument& output);

// Whether the two have the same elements at the same addresses.
bool IsSameView(const Argument& input, const Argument& output);

}  // namespace aicpu::python
