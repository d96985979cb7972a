#pragma once

#include "aicpu/cann/utils/eigen_tensor.h"
