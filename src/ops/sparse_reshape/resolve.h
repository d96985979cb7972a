#pragma once

#include "core/operand.h"

namespace aicpu::lib_impl::sparse_reshape {

// Checks the two shapes against each other, writes the new one with its -1 inferred, and returns the dense size.
int64_t ResolveShape(const Operand& shape, const Operand& new_shape, const Operand& resolved);

}  // namespace aicpu::lib_impl::sparse_reshape
