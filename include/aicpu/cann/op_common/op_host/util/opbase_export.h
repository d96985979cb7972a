#pragma once

#include "aicpu/cann/lib_impl/inference_helpers.h"
