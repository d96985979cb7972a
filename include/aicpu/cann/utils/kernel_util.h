#pragma once

#include "aicpu/cann/cpu_context.h"
#include "aicpu/cann/lib_impl/arithmetic.h"
#include "aicpu/cann/lib_impl/constants.h"
#include "aicpu/cann/lib_impl/core_count.h"
#include "aicpu/cann/lib_impl/eigen.h"
#include "aicpu/cann/lib_impl/file_size.h"
#include "aicpu/cann/lib_impl/memory.h"
#include "aicpu/cann/lib_impl/tensor_checks.h"
#include "aicpu/cann/lib_impl/text.h"
#include "aicpu/cann/log.h"
#include "aicpu/cann/status.h"
