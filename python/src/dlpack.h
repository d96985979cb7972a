// Tensors of other libraries. numpy.from_dlpack lacks bfloat16, and costs a small call many times what the op does.
#pragma once

#include "arrays.h"

namespace aicpu::python {

// A NumPy array that shares the memory of a capsule's tensor, and keeps the capsule alive.
nb::object FromCapsule(nb::handle capsule, bool to_write);

// The view of an ordinary PyTorch tensor. Any other value, and every error, is left to aicpu/_dlpack.py.
std::optional<TensorView> ViewOfTensor(nb::handle value, bool to_write, Memory& memory);
// The same as a NumPy array, or None. The extension never imports PyTorch, and knows no tensor until this is called.
nb::object FromTensor(nb::handle torch_module, nb::handle tensor, bool to_write);

}  // namespace aicpu::python
