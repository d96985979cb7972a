#pragma once

#include "aicpu/cann/cpu_attr_value.h"
#include "aicpu/kernel.h"
