#pragma once

#include "aicpu/cann/exe_graph/runtime/continuous_vector.h"
