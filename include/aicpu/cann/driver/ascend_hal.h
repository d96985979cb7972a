// The one call to the Ascend driver that a kernel makes.
#pragma once

#include <cstddef>

#include "aicpu/export.h"

using DVdeviceptr = unsigned long long;

enum drvError_t { DRV_ERROR_NONE = 0, DRV_ERROR_NOT_SUPPORT = 0xfffe };

// Its address is null unless the program defines it, and the kernel then copies by itself.
extern "C" [[gnu::weak]] AICPU_API drvError_t halSdmaCopy(DVdeviceptr dst, size_t capacity, DVdeviceptr src,
                                                          size_t count);
