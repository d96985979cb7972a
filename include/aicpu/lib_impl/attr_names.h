// What `aicpu check` needs to record a call, and CANN's context does not tell.
#pragma once

#include <string>
#include <vector>

#include "aicpu/context.h"
#include "aicpu/export.h"

namespace aicpu::lib_impl {

AICPU_API std::vector<std::string> AttrNames(const CpuKernelContext& ctx);

}  // namespace aicpu::lib_impl
