#pragma once

#include "aicpu/cann/log.h"
