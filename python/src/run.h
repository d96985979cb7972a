// Runs an op on NumPy arrays, and turns its failure into an exception.
#pragma once

#include <initializer_list>
#include <vector>

#include "views.h"

namespace aicpu::python {

using Arguments = std::initializer_list<Argument*>;

// The tensors borrow from `inputs`, whose arrays may be replaced with copies.
std::vector<InputTensor> BindInputs(const char* op, Arguments inputs, Arguments outs);

// For an output with the dtype and dims of a bound input, this saves inference, which is a third of a small call.
void AllocateLike(const InputTensor& input, Argument& out);

// Those of `outs` that are None are allocated, as the library infers them.
void Run(const char* op, const std::vector<InputTensor>& inputs, Arguments outs,
         const std::vector<Attribute>& attrs = {});

}  // namespace aicpu::python
