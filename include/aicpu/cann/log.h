#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include "aicpu/cann/lib_impl/check_macros.h"
#include "aicpu/cann/lib_impl/log_macros.h"
#include "aicpu/cann/lib_impl/standard_headers.h"

namespace aicpu {

// The calling thread's id in Linux.
inline int64_t GetTid() { return syscall(SYS_gettid); }

}  // namespace aicpu
