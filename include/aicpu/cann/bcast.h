#pragma once

#include "aicpu/cann/utils/bcast.h"
