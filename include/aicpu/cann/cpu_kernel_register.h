#pragma once

#include "aicpu/cann/cpu_kernel.h"
