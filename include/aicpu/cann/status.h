#pragma once

#include "aicpu/status.h"
