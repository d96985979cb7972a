#pragma once

#include "aicpu/cann/lib_impl/standard_headers.h"
#include "aicpu/types.h"

#ifdef VISIBILITY
#define AICPU_VISIBILITY __attribute__((visibility("default")))
#else
#define AICPU_VISIBILITY
#endif
