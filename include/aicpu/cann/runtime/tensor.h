#pragma once

#include "aicpu/cann/exe_graph/runtime/tensor.h"
