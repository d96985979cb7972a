#pragma once

#include "aicpu/cann/cpu_context.h"
#include "aicpu/cann/cpu_node_def.h"
#include "aicpu/kernel_utils.h"
