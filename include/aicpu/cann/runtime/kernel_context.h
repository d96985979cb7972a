#pragma once

#include "aicpu/cann/exe_graph/runtime/kernel_context.h"
