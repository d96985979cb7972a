// What kernels ask of the operating system.
#pragma once

#include <cstdint>
#include <string>

#include "aicpu/export.h"

namespace aicpu {

// MAX_COMPILE_CORE_NUMBER, but no more than there are processors. 1 if that is not a positive number.
AICPU_API int64_t GetMaxCompilerCoreNum();

// In bytes, or 0 if there is no such file.
AICPU_API uint64_t CalFileSize(const std::string& path);

}  // namespace aicpu
