#pragma once

#include "aicpu/cann/exe_graph/runtime/infer_datatype_context.h"
