#pragma once

#include "aicpu/cann/graph/operator_reg.h"
