// Holds the attributes that a binding gives to a user's op to that op's schema.
#pragma once

#include <string>

#include "aicpu/lib_impl/op_schema.h"
#include "api/state.h"

namespace aicpu::lib_impl {

// Converts each declared attribute to its kind. Of the others, it refuses only what looks like a declared one that is
// absent, as some kernels read attributes that their proto lacks.
void ConformAttrs(const OpSchema& schema, Node& node);

}  // namespace aicpu::lib_impl
