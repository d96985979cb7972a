#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"
#include "aicpu/types.h"
