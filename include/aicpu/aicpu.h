// The whole public API.
#pragma once

#include "aicpu/attr_value.h"
#include "aicpu/context.h"
#include "aicpu/errors.h"
#include "aicpu/kernel.h"
#include "aicpu/kernel_utils.h"
#include "aicpu/logging.h"
#include "aicpu/node_def.h"
#include "aicpu/node_def_builder.h"
#include "aicpu/ops.h"
#include "aicpu/registry.h"
#include "aicpu/run_op.h"
#include "aicpu/status.h"
#include "aicpu/tensor.h"
#include "aicpu/tensor_shape.h"
#include "aicpu/threads.h"
#include "aicpu/types.h"
