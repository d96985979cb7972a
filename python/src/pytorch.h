// What DLPack does not tell of a PyTorch tensor. The module never imports PyTorch itself.
#pragma once

#include "numpy_api.h"

namespace aicpu::python {

// Quick ways to an array that shares a tensor's memory. They give null for what is no PyTorch tensor, or needs more
// care, and leave that and every error to aicpu/_dlpack.py.
nb::object ReadTensor(nb::handle value);
nb::object WriteTensor(nb::handle value);

// FromDlpack, but it also refuses a PyTorch tensor that has no storage.
nb::object ShareAnyTensor(nb::handle tensor, bool to_write);

// Raises a PyTorch tensor's version counter, so that autograd refuses to use a value that it saved before the write.
void MarkWritten(nb::handle value);

}  // namespace aicpu::python
