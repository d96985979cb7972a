#pragma once

#include "aicpu/cann/utils/kernel_util.h"
