// What DLPack does not tell of a PyTorch tensor. The module never imports PyTorch itself.
#pragma once

#include "numpy_api.h"

namespace aicpu::python {

// Quick ways to an array that shares a tensor's memory. They give null for what is no PyTorch tensor, or needs more
// care, and leave that and every error to aicpu/_convert.py.
nb::object ReadTensor(nb::handle value);
nb::object WriteTensor(nb::handle value);

// Raises a PyTorch tensor's version counter, so that autograd refuses to use a value that it saved before the write.
void MarkWritten(nb::handle value);

}  // namespace aicpu::python
