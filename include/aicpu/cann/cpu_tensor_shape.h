#pragma once

#include "aicpu/cann/cpu_types.h"
#include "aicpu/tensor.h"
