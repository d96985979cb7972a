#pragma once

#include "aicpu/cann/exe_graph/runtime/infer_shape_context.h"
