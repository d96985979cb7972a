// NumPy arrays as the library's tensors.
#pragma once

#include <memory_resource>
#include <string>
#include <string_view>

#include "aicpu/lib_impl/binding.h"
#include "numpy_api.h"

namespace aicpu::python {

using lib_impl::BorrowedTensor;

// What becomes of an input that may overlap an output. If it is not copied, the library refuses a real overlap.
enum class OnOverlap { kCopyUnlessContiguous, kCopy, kLeave };

struct Argument {
  const char* name;
  nb::object array;  // an output is None until it is allocated
  OnOverlap on_overlap = OnOverlap::kCopyUnlessContiguous;
};

[[noreturn]] void Refuse(std::string_view op, const char* name, const std::string& fault);

int64_t* CopyDims(const int64_t* dims, size_t rank, std::pmr::memory_resource& memory);

// Dims and strides are put in `memory`, as another thread may reshape the array while the op runs.
// An input's array is replaced with a copy if the library cannot read it where it is.
BorrowedTensor BindInput(std::string_view op, Argument& input, std::pmr::memory_resource& memory);
BorrowedTensor BindOutput(std::string_view op, const Argument& output, std::pmr::memory_resource& memory);

// Replaces the input's array with a copy, if its `on_overlap` asks for one.
void KeepApart(Argument& input, const Argument& output);

// Whether the two have the same elements at the same addresses.
bool IsSameView(const Argument& input, const Argument& output);

}  // namespace aicpu::python
