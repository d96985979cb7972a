#pragma once

#include "aicpu/cann/exe_graph/runtime/kernel_run_context.h"
