// Tensors of other libraries. numpy.from_dlpack lacks bfloat16, and costs a small call many times what the op does.
#pragma once

#include "arrays.h"

namespace aicpu::python {

// A NumPy array that shares the memory of a capsule's tensor, and keeps the capsule alive.
nb::object FromCapsule(nb::handle capsule, bool to_write);

// Lets ViewOfTensor recognize PyTorch's tensors. The extension never imports PyTorch itself.
void MeetPyTorch(nb::handle torch);

// The view of an ordinary PyTorch tensor. Any other value, and every error, is left to aicpu/_dlpack.py.
std::optional<TensorView> ViewOfTensor(nb::handle value, bool to_write, Memory& memory);

}  // namespace aicpu::python
