#pragma once

#include "aicpu/cann/status.h"
