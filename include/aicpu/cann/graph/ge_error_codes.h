#pragma once

#include "aicpu/cann/graph/types.h"
