#pragma once

#include "aicpu/cann/cpu_context.h"
#include "aicpu/cann/lib_impl/broadcast.h"
