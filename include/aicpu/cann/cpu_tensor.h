#pragma once

#include "aicpu/cann/cpu_tensor_shape.h"
#include "aicpu/tensor.h"
