#pragma once

#include <cstdint>
#include <string>

#include "aicpu/export.h"

namespace aicpu {

// In bytes, or 0 if there is no such file.
AICPU_API uint64_t CalFileSize(const std::string& path);

}  // namespace aicpu
