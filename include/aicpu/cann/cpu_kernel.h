#pragma once

#include "aicpu/cann/cpu_context.h"
#include "aicpu/kernel.h"
#include "aicpu/registry.h"
