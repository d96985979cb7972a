#pragma once

#include "aicpu/cann/log/log.h"
