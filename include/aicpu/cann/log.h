#pragma once

#include <unistd.h>

#include "aicpu/cann/lib_impl/check_macros.h"
#include "aicpu/cann/lib_impl/log_macros.h"
#include "aicpu/cann/lib_impl/standard_headers.h"
