#pragma once

#include "aicpu/attr_value.h"
#include "aicpu/cann/cpu_tensor.h"
