#pragma once

#include "aicpu/cann/cpu_tensor.h"
#include "aicpu/cann/lib_impl/eigen_views.h"
#include "aicpu/cann/log.h"
