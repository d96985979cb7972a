#pragma once

#include <cstdint>

#include "aicpu/export.h"

namespace aicpu {

// MAX_COMPILE_CORE_NUMBER, but no more than there are processors. 1 if that is not a positive number.
AICPU_API int64_t GetMaxCompilerCoreNum();

}  // namespace aicpu
