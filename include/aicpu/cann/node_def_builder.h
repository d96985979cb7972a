#pragma once

#include "aicpu/cann/cpu_kernel.h"
#include "aicpu/cann/cpu_kernel_utils.h"
#include "aicpu/node_def.h"
#include "aicpu/status.h"
