// Eigen's Tensor module, with its half and bfloat16.
#pragma once

#include "aicpu/export.h"

// As in standard_headers.h: Eigen brings in much of the standard library.
#pragma push_macro("private")
#pragma push_macro("protected")
#undef private
#undef protected

#include <unsupported/Eigen/CXX11/Tensor>

#pragma pop_macro("protected")
#pragma pop_macro("private")
